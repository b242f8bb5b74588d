// One slide's photo and experiments, and what the model in the page makes of them.
"use strict";

/** @type {Experiments} */
const noExperiments = {
    masked: [],
    shuffleSeed: null,
    shuffleBlock: 1,
    noPositions: false,
    skippedLayers: [],
    mutedHeads: [],
};

/**
 * Returns the words that a subtitle has for the experiments, as gui/views/parts/AlteredPhoto.cpp does.
 * @param {Experiments} experiments
 */
function experimentText({ masked, shuffleSeed, shuffleBlock: side, noPositions, skippedLayers, mutedHeads }) {
    const [layer, head] = mutedHeads[0] || [];
    return [
        masked.length > 0 && `${countText(masked.length, "patch", "patches")} masked`,
        shuffleSeed !== null && `${side > 1 ? `${side} × ${side} blocks ` : ""}shuffled with seed ${shuffleSeed}`,
        noPositions && "no positions",
        skippedLayers.length === 1 && `layer ${skippedLayers[0] + 1} skipped`,
        skippedLayers.length > 1 && `${skippedLayers.length} layers skipped`,
        mutedHeads.length === 1 && `layer ${layer + 1} head ${head + 1} muted`,
        mutedHeads.length > 1 && `${mutedHeads.length} heads muted`,
    ]
        .filter(Boolean)
        .join(", ");
}

/**
 * Returns the photo as the model saw it, with its patches masked and shuffled.
 * @param {Blob} photo
 * @param {RunReply} reply
 * @param {Layout} layout
 * @param {number[]} masked
 * @param {string} blank
 */
async function alteredPhoto(photo, { seen, sources, width, height }, { rows, columns }, masked, blank) {
    const bitmap = await createImageBitmap(photo);
    const scale = Math.max(1, 448 / Math.max(width, height)); // A tiny photo has too few pixels for its patches' edges.
    const canvas = Object.assign(document.createElement("canvas"), { width: scale * width, height: scale * height });
    const context = Object.assign(contextOf(canvas), { fillStyle: blank });
    context.drawImage(bitmap, 0, 0, canvas.width, canvas.height);
    /**
     * @param {number} patch
     * @param {(value: number) => number} place
     * @returns {[number, number, number, number]}
     */
    const cell = (patch, place) => {
        const [row, column] = [Math.floor(patch / columns), patch % columns];
        const [left, right] = [column, column + 1].map((edge) => place(seen.x + (edge * seen.width) / columns));
        const [top, bottom] = [row, row + 1].map((edge) => place(seen.y + (edge * seen.height) / rows));
        return [left, top, right - left, bottom - top];
    };
    sources.forEach((source, patch) => {
        const target = cell(patch, (value) => Math.round(scale * value));
        if (masked.includes(source)) context.fillRect(...target);
        else if (source !== patch) context.drawImage(bitmap, ...cell(source, Number), ...target);
    });
    return pngOf(canvas);
}

/**
 * @typedef {object} LabResult
 * @property {Run} run
 * @property {RunRequest} request
 * @property {RunReply} reply
 * @property {number[]} before The scores without the experiments.
 * @property {Map<number, Float32Array>} relevance By class, as far as it is known. Each has one value a token.
 * @property {number} [awaited] The class whose relevance was asked for last.
 */

class Lab {
    /**
     * @param {Own} own
     * @param {Work} work
     * @param {Viewer} viewer
     */
    constructor(own, work, viewer) {
        this.own = own;
        this.work = work;
        this.viewer = viewer;
        this.model = page.models[own.model];
        this.example = { id: `example ${own.photo}`, blob: attachmentBlob(own.photo) };
        /** @type {LabResult | undefined} */
        this.result = undefined;
        /** @type {{id: string, scores: number[]} | undefined} The last run without experiments. */
        this.plain = undefined;
        /** Counts the runs that were asked for. Only the last is wanted. */
        this.asked = 0;
        this.paints = false;
        if (work.photo === undefined && notebook.lastPhoto) work.photo = notebook.lastPhoto;
    }

    get experiments() {
        return this.work.experiments || this.own.experiments;
    }

    /** Whether the model's results are to be shown, and not the stored slide. */
    get isInUse() {
        return this.own.isExact || Boolean(this.work.photo);
    }

    /** @param {Partial<Experiments>} changes */
    experiment(changes) {
        this.work.experiments = { ...this.experiments, ...changes };
        this.run();
    }

    /** @param {Photo} [photo] Without one, the slide's own comes back. */
    usePhoto(photo) {
        notebook.usePhoto(this.work, photo);
        // What was painted, and the class, belonged to the former photo.
        this.work.experiments = { ...this.experiments, masked: photo ? [] : this.own.experiments.masked };
        this.work.classIndex = photo ? -1 : undefined;
        this.run();
    }

    async run() {
        const turn = ++this.asked;
        const isWanted = () => turn === this.asked;
        notebook.save();
        if (!this.isInUse) return this.show(undefined);
        const photo = notebook.photoOf(this.work) || this.example;
        const request = { photo, input: this.own.input, experiments: this.experiments };
        const isChanged = experimentText(request.experiments) !== "";
        this.viewer.showStatus(runner.weights === this.model.weights ? "Running the model…" : "Loading the model…");
        try {
            if (isChanged && (!this.plain || this.plain.id !== photo.id)) {
                const plain = { ...request, experiments: noExperiments };
                const reply = await runner.ask(this.model, { kind: "run", ...plain }, isWanted);
                if (reply) this.plain = { id: photo.id, scores: reply.scores };
            }
            /** @type {RunReply | undefined} */
            const reply = await runner.ask(this.model, { kind: "run", ...request }, isWanted);
            if (!reply) return;
            if (!isChanged || !this.plain) this.plain = { id: photo.id, scores: reply.scores };
            const before = this.plain.scores;
            const run = await this.runOf(request, reply);
            if (isWanted()) this.show({ run, request, reply, before, relevance: new Map() });
            else URL.revokeObjectURL(String(run.photo));
        } catch (error) {
            if (isWanted()) this.viewer.fail(error);
        }
    }

    /**
     * @param {RunRequest} request
     * @param {RunReply} reply
     * @returns {Promise<Run>}
     */
    async runOf({ photo, experiments: { masked, shuffleSeed } }, reply) {
        const { layers, pooling, seen, width, height } = reply;
        const { layout } = this.own;
        const isAltered = masked.length > 0 || shuffleSeed !== null;
        const shown = isAltered ? await alteredPhoto(photo.blob, reply, layout, masked, this.model.blank) : photo.blob;
        const url = URL.createObjectURL(shown);
        await Object.assign(new Image(), { src: url }).decode();
        return {
            ...layout,
            layers,
            pooling,
            photo: url,
            photoAspect: clamp(width / height, 0.4, 3),
            seenAspect: clamp(seen.width / seen.height, 0.4, 3),
            seen: { x: seen.x / width, y: seen.y / height, width: seen.width / width, height: seen.height / height },
        };
    }

    /** @param {LabResult | undefined} result */
    show(result) {
        const former = this.result;
        this.result = result;
        this.viewer.showStatus("");
        if (former || result) this.viewer.rebuild();
        if (former) URL.revokeObjectURL(String(former.run.photo));
    }

    /** The class that was chosen, or else the likeliest without the experiments. */
    get classIndex() {
        const chosen = this.work.classIndex === undefined ? this.own.classIndex : this.work.classIndex;
        return chosen >= 0 || !this.result ? chosen : this.ranked(this.result.before)[0];
    }

    /**
     * Returns the classes, the likeliest first. Raw outputs keep their order.
     * @param {number[]} scores
     */
    ranked(scores) {
        return this.model.isRaw ? [...scores.keys()] : [...scores.keys()].sort((a, b) => scores[b] - scores[a]);
    }

    /** Returns the class's relevance; or nothing, and then shows the slide again once it is known. */
    relevance() {
        const { classIndex } = this;
        const result = /** @type {LabResult} */ (this.result);
        const known = result.relevance.get(classIndex);
        if (known || result.awaited === classIndex) return known;
        result.awaited = classIndex;
        const isWanted = () => result === this.result && result.awaited === classIndex;
        const token = this.own.live.readOutToken;
        runner.ask(this.model, { kind: "relevance", ...result.request, classIndex, token }, isWanted).then(
            (reply) => {
                if (!reply) return;
                const values = new Float32Array(result.run.tokens.length);
                values.set(reply.values, values.length - reply.values.length);
                result.relevance.set(classIndex, values);
                if (isWanted()) this.viewer.slide.show();
            },
            (error) => this.viewer.fail(error),
        );
        return undefined;
    }

    close() {
        ++this.asked;
        if (this.result) URL.revokeObjectURL(String(this.result.run.photo));
        this.result = undefined;
    }
}
