// The page's end of the worker. It asks one thing at a time, and words what goes wrong.
"use strict";

class ModelRunner {
    constructor() {
        /** @type {Worker | undefined} */
        this.worker = undefined;
        /** @type {Attachment | undefined} The weights that the worker holds. */
        this.weights = undefined;
        /** @type {Promise<unknown>} */
        this.queue = Promise.resolve();
    }

    /**
     * @param {WorkerRequest} request
     * @returns {Promise<any>}
     */
    post(request) {
        const worker = this.worker || new Worker(URL.createObjectURL(new Blob([`(${serveModel})()`])));
        this.worker = worker;
        return new Promise((resolve, reject) => {
            worker.onmessage = ({ data }) => (data.failure ? reject(data.failure) : resolve(data.reply));
            worker.onerror = (event) => {
                event.preventDefault();
                reject({ name: "Error", message: event.message || "its worker did not start" });
            };
            worker.postMessage(request);
        });
    }

    /**
     * Does the work after all that was asked before it. After a failure, the next work gets a new worker.
     * @template Result
     * @param {() => Promise<Result>} work
     * @returns {Promise<Result>}
     */
    inTurn(work) {
        const result = this.queue.then(work).catch(({ name, message }) => {
            if (message === "unreadable")
                throw new Error("That file is damaged, or no photo that this browser can read. It reads JPEG and PNG.");
            if (this.worker) this.worker.terminate();
            this.worker = this.weights = undefined;
            if (name === "RangeError" || /memory|alloc/i.test(message)) throw noMemory();
            throw new Error(`The model cannot run in this browser: ${message}`);
        });
        this.queue = result.catch(() => undefined);
        return result;
    }

    /** @param {Attachment} weights */
    async load(weights) {
        if (this.weights === weights) return;
        if (this.weights === undefined) {
            const relaxed = await decompressed(page.module.relaxed).arrayBuffer();
            const isRelaxed = WebAssembly.validate(relaxed);
            const module = isRelaxed ? relaxed : await decompressed(page.module.plain).arrayBuffer();
            await this.post({ kind: "start", module });
        }
        await this.post({ kind: "load", weights: String(element(`attachment-${weights}`).textContent) });
        this.weights = weights;
    }

    /**
     * @param {PageModel} model
     * @param {WorkerRequest} request
     * @param {() => boolean} isWanted Work that is no longer wanted when its turn comes gives nothing.
     */
    ask(model, request, isWanted) {
        return this.inTurn(async () => {
            if (isWanted()) await this.load(model.weights);
            return isWanted() ? this.post(request) : undefined;
        });
    }

    /**
     * @param {Blob} file
     * @returns {Promise<Photo>}
     */
    async prepare(file) {
        const blob = await this.inTurn(() => this.post({ kind: "prepare", file, largest: page.module.largestPhoto }));
        return { id: crypto.getRandomValues(new Uint32Array(2)).join("-"), blob };
    }
}

const runner = new ModelRunner();
