// What runs beside the page, so that the page never freezes: reading photos, and the core as WebAssembly.
"use strict";

/** The page starts a worker on this function's text, so it may use nothing from outside itself. */
function serveModel() {
    /** @type {{memory: WebAssembly.Memory, reserve(size: number): number, answer(length: number): number}} */
    let core;
    /** @type {{id: string, decoded: ReturnType<typeof decode>} | undefined} */
    let latest;

    /** @param {ArrayBuffer} module */
    async function start(module) {
        // The core reads no file, clock or variable, so every system call that it is linked with does nothing.
        const nothing = new Proxy({}, { get: () => () => 0 });
        const imports = { env: nothing, wasi_snapshot_preview1: nothing };
        core = /** @type {any} */ ((await WebAssembly.instantiate(module, imports)).instance.exports);
        /** @type {any} */ (core)._initialize();
    }

    /**
     * @param {object} request
     * @param {Uint8Array} bytes
     */
    function ask(request, bytes) {
        const json = new TextEncoder().encode(JSON.stringify(request));
        const room = core.reserve(json.length + bytes.length) >>> 0;
        if (room === 0) throw new RangeError();
        new Uint8Array(core.memory.buffer).set(json, room);
        new Uint8Array(core.memory.buffer).set(bytes, room + json.length);
        const place = core.answer(json.length) >>> 0;
        if (place === 0) throw new RangeError();
        const text = new Uint8Array(core.memory.buffer, place);
        const reply = JSON.parse(new TextDecoder().decode(text.subarray(0, text.indexOf(0))));
        if (reply.error) throw new Error(reply.error);
        return reply;
    }

    /**
     * Returns the picture on white, at that size.
     * @param {CanvasImageSource} picture
     * @param {number} width
     * @param {number} height
     */
    function drawn(picture, width, height) {
        const canvas = new OffscreenCanvas(Math.max(1, Math.round(width)), Math.max(1, Math.round(height)));
        const context = canvas.getContext("2d", { willReadFrequently: true });
        if (!context) throw new RangeError();
        Object.assign(context, { fillStyle: "white", imageSmoothingQuality: "low" });
        context.fillRect(0, 0, canvas.width, canvas.height);
        context.drawImage(picture, 0, 0, canvas.width, canvas.height);
        return { canvas, context };
    }

    /**
     * Returns the file's picture upright and without its metadata: as it is, or as a JPEG of `largest` pixels.
     * @param {Blob} file
     * @param {number} largest
     */
    async function prepare(file, largest) {
        const bitmap = await createImageBitmap(file).catch(() => Promise.reject(new TypeError("unreadable")));
        const { width, height } = bitmap;
        const wanted = Math.min(1, largest / Math.max(width, height));
        // Each step at most halves the picture, since a browser's own scaling would skip pixels.
        let scale = Math.max(wanted, 0.5);
        let { canvas } = drawn(bitmap, scale * width, scale * height);
        bitmap.close();
        while (scale > wanted) {
            const larger = canvas;
            scale = Math.max(wanted, scale / 2);
            canvas = drawn(larger, scale * width, scale * height).canvas;
            larger.width = 0;
        }
        return canvas.convertToBlob(wanted < 1 ? { type: "image/jpeg", quality: 0.92 } : { type: "image/png" });
    }

    /** @param {Blob} blob */
    async function decode(blob) {
        const bitmap = await createImageBitmap(blob);
        const { width, height } = bitmap;
        const { data } = drawn(bitmap, width, height).context.getImageData(0, 0, width, height);
        const pixels = new Uint8Array(3 * width * height);
        for (let from = 0, to = 0; to < pixels.length; ++from) if (from % 4 < 3) pixels[to++] = data[from];
        return { width, height, pixels };
    }

    /** @param {WorkerRequest} request */
    async function serve(request) {
        if (request.kind === "start") return start(request.module);
        if (request.kind === "prepare") return prepare(request.file, request.largest);
        if (request.kind === "load") {
            const text = atob(request.weights);
            const bytes = new Uint8Array(text.length);
            for (let i = 0; i < text.length; ++i) bytes[i] = text.charCodeAt(i);
            return ask({ kind: "load" }, bytes);
        }
        const { photo, input, experiments, ...rest } = request;
        if (!latest || latest.id !== photo.id) latest = { id: photo.id, decoded: decode(photo.blob) };
        const { id } = photo;
        const { width, height, pixels } = await latest.decoded;
        const began = performance.now();
        const reply = ask({ ...rest, run: { id, width, height, input, experiments } }, pixels);
        const milliseconds = performance.now() - began;
        for (const layer of reply.layers || [])
            layer.attachment = core.memory.buffer.slice(layer.start, layer.start + layer.size);
        return { ...reply, width, height, milliseconds };
    }

    onmessage = ({ data }) =>
        serve(data).then(
            (reply) => postMessage({ reply }),
            ({ name, message }) => postMessage({ failure: { name, message } }),
        );
}
