// Attention and rollout from a run's queries and keys, as core/analysis/Attention.cpp computes them.
"use strict";

/** In place of a query token. */
const meanOfPatches = -1;

/**
 * @typedef {object} Head A score is the dot product of a row of q and a row of k.
 * @property {Float32Array} q [T, d]
 * @property {Float32Array} k [T, d]
 *
 * @typedef {object} Totals What takes a head's whole matrix to know. Each is [T].
 * @property {Float64Array} logSums The logarithm of each row's softmax denominator.
 * @property {Float32Array} meanRow Over the patches.
 * @property {Float32Array} meanColumn
 *
 * @typedef {object} Summary Of one layer.
 * @property {Totals[]} heads
 * @property {Float32Array} fused [T, T]
 */

/**
 * The dot products of one vector with each row of a matrix. Nearly all of the viewer's time is spent here.
 * @param {Float32Array} vector [d]
 * @param {Float32Array} rows [T, d]
 * @param {Float64Array} products [T]
 */
function dotRows(vector, rows, products) {
    const width = vector.length;
    let row = 0;
    for (; row + 4 <= products.length; row += 4) {
        let a = 0, b = 0, c = 0, d = 0;
        for (let i = 0, at = row * width; i < width; ++i, ++at) {
            const value = vector[i];
            a += value * rows[at];
            b += value * rows[at + width];
            c += value * rows[at + 2 * width];
            d += value * rows[at + 3 * width];
        }
        products[row] = a;
        products[row + 1] = b;
        products[row + 2] = c;
        products[row + 3] = d;
    }
    for (; row < products.length; ++row) {
        let sum = 0;
        for (let i = 0; i < width; ++i) sum += vector[i] * rows[row * width + i];
        products[row] = sum;
    }
}

/**
 * In place. Returns the logarithm of the denominator.
 * @param {Float64Array} scores
 */
function softmax(scores) {
    let largest = -Infinity;
    for (let i = 0; i < scores.length; ++i) if (scores[i] > largest) largest = scores[i];
    let sum = 0;
    for (let i = 0; i < scores.length; ++i) sum += scores[i] = Math.exp(scores[i] - largest);
    for (let i = 0; i < scores.length; ++i) scores[i] /= sum;
    return largest + Math.log(sum);
}

/**
 * Folds one of `count` heads into `fused`.
 * @param {Float32Array} fused
 * @param {Float32Array | Float64Array} values
 * @param {Fusion} fusion
 * @param {boolean} isFirst
 * @param {number} count
 */
function foldHead(fused, values, fusion, isFirst, count) {
    if (fusion === "mean") for (let i = 0; i < values.length; ++i) fused[i] += values[i] / count;
    else if (isFirst) fused.set(values);
    else if (fusion === "max") for (let i = 0; i < values.length; ++i) fused[i] = Math.max(fused[i], values[i]);
    else for (let i = 0; i < values.length; ++i) fused[i] = Math.min(fused[i], values[i]);
}

/**
 * Among equals, the first go.
 * @param {Float32Array} row
 * @param {number} count
 */
function zeroSmallest(row, count) {
    const sorted = row.slice().sort();
    const limit = sorted[count - 1];
    let equals = count - sorted.indexOf(limit);
    for (let i = 0; i < row.length; ++i) if (row[i] < limit || (row[i] === limit && equals-- > 0)) row[i] = 0;
}

/** One run's attention. A map is one value a token. Muted heads are 0, and are left out of fusion and rollout. */
class Attention {
    /**
     * @param {Run} run
     * @param {Fusion} fusion
     * @param {number} discard
     */
    constructor(run, fusion, discard) {
        this.run = run;
        this.fusion = fusion;
        this.discard = discard;
        this.tokens = run.tokens.length;
        this.patches = run.rows * run.columns;
        this.prefix = this.tokens - this.patches;
        /** [T]: the weights of meanOfPatches. */
        this.meanWeights = this.pooled("mean");
        /** @type {Map<number, Head[]>} */
        this.heads = new Map();
        /** @type {Summary[]} By layer, where finished. */
        this.summaries = [];
        /** @type {Float32Array[]} By layer: [T, T], what rollout multiplies by. */
        this.mixings = [];
        /** @type {Map<number, Generator<void>>} */
        this.unfinished = new Map();
    }

    /**
     * [T]: the pooling query's heads, fused; or, in a model without one, even shares over the patches.
     * @param {Fusion} fusion
     */
    pooled(fusion) {
        const { pooling } = this.run;
        const row = new Float32Array(this.tokens);
        if (pooling.length === 0) return row.fill(1 / this.patches, this.prefix);
        pooling.forEach((head, index) => foldHead(row, Float32Array.from(head), fusion, index === 0, pooling.length));
        return row;
    }

    /** @param {number} layer */
    headsOf(layer) {
        return remembered(this.heads, layer, () => {
            const width = this.run.headWidth;
            const count = this.tokens * width;
            const { attachment } = this.run.layers[layer];
            const buffer = typeof attachment === "number" ? attachmentBytes(attachment).buffer : attachment;
            return Array.from({ length: this.run.heads }, (_, head) => {
                const start = head * 4 * (count + width);
                const q = new Float32Array(new Int16Array(buffer, start, count));
                const k = new Float32Array(new Int16Array(buffer, start + 2 * count, count));
                const weights = new Float32Array(buffer, start + 4 * count, width);
                for (let at = 0; at < count; at += width) for (let i = 0; i < width; ++i) q[at + i] *= weights[i];
                return { q, k };
            });
        });
    }

    /** @param {number} layer */
    liveHeads(layer) {
        return this.run.layers[layer].isLive.flatMap((isLive, head) => (isLive ? [head] : []));
    }

    /**
     * @param {Float32Array} matrix
     * @param {number} row
     */
    rowOf(matrix, row, width = this.tokens) {
        return matrix.subarray(row * width, (row + 1) * width);
    }

    /**
     * Does a moment's work towards the layer's Summary and its mixing matrix.
     * @param {number} layer
     */
    advance(layer) {
        remembered(this.unfinished, layer, () => this.summarise(layer)).next();
    }

    /**
     * @param {number} layer
     * @returns {Generator<void>}
     */
    *summarise(layer) {
        const { tokens } = this;
        const live = this.liveHeads(layer);
        const fused = new Float32Array(tokens * tokens);
        /** @type {Totals[]} */
        const heads = [];
        const row = new Float64Array(tokens);
        for (const head of live) {
            const { q, k } = this.headsOf(layer)[head];
            const totals = (heads[head] = {
                logSums: new Float64Array(tokens),
                meanRow: new Float32Array(tokens),
                meanColumn: new Float32Array(tokens),
            });
            for (let query = 0; query < tokens; ++query) {
                dotRows(this.rowOf(q, query, this.run.headWidth), k, row);
                totals.logSums[query] = softmax(row);
                this.addToMeans(totals, query, row);
                foldHead(this.rowOf(fused, query), row, this.fusion, head === live[0], live.length);
                if (query % 16 === 0) yield;
            }
        }

        // B = F + I, with each row divided by its sum. A layer without a live head gives I.
        const mixing = fused.slice();
        const dropped = Math.floor(this.discard * tokens);
        for (let query = 0; query < tokens; ++query) {
            const weights = this.rowOf(mixing, query);
            if (dropped > 0) zeroSmallest(weights, dropped);
            weights[query] += 1;
            const sum = sumOf(weights);
            for (let key = 0; key < tokens; ++key) weights[key] /= sum;
            if (query % 16 === 0) yield;
        }
        this.mixings[layer] = mixing;
        this.summaries[layer] = { heads, fused };
    }

    /**
     * @param {{meanRow: Float32Array, meanColumn: Float32Array}} means
     * @param {number} query
     * @param {Float32Array | Float64Array} row
     */
    addToMeans({ meanRow, meanColumn }, query, row) {
        const weights = this.meanWeights;
        let sum = 0;
        for (let key = 0; key < row.length; ++key) {
            meanRow[key] += weights[query] * row[key];
            sum += weights[key] * row[key];
        }
        meanColumn[query] = sum;
    }

    /**
     * Needs the layer's Summary, except for what a single token looks at.
     * @param {number} layer
     * @param {number} head
     * @param {number} query
     * @param {Direction} direction
     */
    headMap(layer, head, query, direction) {
        if (!this.run.layers[layer].isLive[head]) return new Float32Array(this.tokens);
        if (query === meanOfPatches)
            return this.summaries[layer].heads[head][direction === "looks-at" ? "meanRow" : "meanColumn"];
        const { q, k } = this.headsOf(layer)[head];
        const scores = new Float64Array(this.tokens);
        if (direction === "looks-at") {
            dotRows(this.rowOf(q, query, this.run.headWidth), k, scores);
            softmax(scores);
            return new Float32Array(scores);
        }
        dotRows(this.rowOf(k, query, this.run.headWidth), q, scores);
        const { logSums } = this.summaries[layer].heads[head];
        return Float32Array.from(scores, (score, token) => Math.exp(score - logSums[token]));
    }

    /**
     * Needs what headMap() needs.
     * @param {number} layer
     * @param {number} query
     * @param {Direction} direction
     */
    fusedMap(layer, query, direction) {
        const map = new Float32Array(this.tokens);
        if (query === meanOfPatches) {
            const means = { meanRow: map, meanColumn: map.slice() };
            for (let token = 0; token < this.tokens; ++token)
                this.addToMeans(means, token, this.rowOf(this.summaries[layer].fused, token));
            return direction === "looks-at" ? means.meanRow : means.meanColumn;
        }
        const live = this.liveHeads(layer);
        for (const head of live)
            foldHead(map, this.headMap(layer, head, query, direction), this.fusion, head === live[0], live.length);
        return map;
    }

    /**
     * One row of B_last ... B_first, carried down from the last layer. Needs those layers' Summaries.
     * @param {number} firstLayer
     * @param {number} lastLayer
     * @param {number} query
     */
    rollout(firstLayer, lastLayer, query) {
        const { tokens } = this;
        let row = query === meanOfPatches ? this.pooled(this.fusion) : new Float32Array(tokens);
        if (query !== meanOfPatches) row[query] = 1;
        else if (this.run.pooling.length > 0) {
            // The pooling is one more step, with no residual.
            const dropped = Math.floor(this.discard * tokens);
            if (dropped > 0) zeroSmallest(row, dropped);
            const sum = sumOf(row) || 1;
            row = row.map((weight) => weight / sum);
        }
        for (let layer = lastLayer; layer >= firstLayer; --layer) {
            const mixing = this.mixings[layer];
            const next = new Float32Array(tokens);
            for (let from = 0; from < tokens; ++from) {
                const weight = row[from];
                for (let to = 0; to < tokens; ++to) next[to] += weight * mixing[from * tokens + to];
            }
            row = next;
        }
        return row;
    }
}

/** @param {Float32Array | Float64Array} values */
function sumOf(values) {
    let sum = 0;
    for (let i = 0; i < values.length; ++i) sum += values[i];
    return sum;
}
