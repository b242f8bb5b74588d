// How a map's values become colours and words, as gui/views/parts/MapPicture.cpp has it.
"use strict";

/**
 * @typedef {object} Scale
 * @property {number} low
 * @property {number} high
 * @property {boolean} clipsLow Some values lie below `low`.
 * @property {boolean} clipsHigh
 * @property {Look} look
 */

/** @param {number} share */
function shareText(share) {
    if (share <= 0) return "0%";
    if (share < 1e-6) return "<0.0001%";
    return `${(100 * share).toFixed(Math.max(1, 1 - Math.floor(Math.log10(100.5 * share))))}%`;
}

/** @param {number} score */
function scoreText(score) {
    return Math.abs(score) >= 10 ? score.toFixed(0) : String(Number(score.toPrecision(2)));
}

/** @param {number} probability */
function probabilityText(probability) {
    return probability < 0.00005 ? "<0.01%" : `${(100 * probability).toFixed(probability < 0.00095 ? 2 : 1)}%`;
}

/**
 * The values as they are drawn: a hidden patch has the lowest.
 * @param {Float32Array} values
 * @param {number[]} hidden
 */
function shownValues(values, hidden) {
    const shown = values.slice();
    const lowest = Math.min(...values);
    for (const patch of hidden) shown[patch] = lowest;
    return shown;
}

/**
 * @param {Float32Array} values
 * @param {Look} look
 * @returns {Scale}
 */
function colourScale(values, look) {
    const sorted = values.slice().sort();
    const last = sorted.length - 1;
    /** @param {number} share */
    const percentile = (share) => {
        const below = Math.floor(share * last);
        return sorted[below] + (sorted[Math.min(below + 1, last)] - sorted[below]) * (share * last - below);
    };
    const low = look === "auto" ? 0 : look === "heat" ? percentile(page.style.lowPercentile) : sorted[0];
    let high = isSmooth(look) ? percentile(page.style.highPercentile) : sorted[last];
    if (high <= low) high = sorted[last];
    return { low, high, clipsLow: sorted[0] < low, clipsHigh: sorted[last] > high, look };
}

/** @param {Look} look */
function isSmooth(look) {
    return look === "heat" || look === "spotlight";
}

/** @type {Map<string, Uint32Array>} */
const colourTables = new Map();

/**
 * 256 pixels, as a canvas stores them.
 * @param {string} colours "RRGGBB" for each; or "spotlight" for black that fades away.
 * @param {number} lowOpacity At the bottom of the scale. It reaches 1 in the middle.
 */
function colourTable(colours, lowOpacity = 1) {
    return remembered(colourTables, colours + lowOpacity, () => {
        const bytes = new Uint8ClampedArray(4 * 256);
        for (let i = 0; i < 256; ++i) {
            const colour = parseInt(colours.slice(6 * i, 6 * i + 6), 16);
            const opacity = lowOpacity + (1 - lowOpacity) * Math.min(1, (2 * i) / 255);
            if (colours === "spotlight") bytes[4 * i + 3] = page.style.spotlightDarkness * (255 - i);
            else bytes.set([colour >> 16, (colour >> 8) & 255, colour & 255, 255 * opacity], 4 * i);
        }
        return new Uint32Array(bytes.buffer);
    });
}

/**
 * Enlarges each column with Catmull-Rom weights and half-pixel centres, and transposes.
 * @param {Float32Array} values [rows, columns]
 * @param {number} rows
 * @param {number} factor
 * @returns {Float32Array} [columns, rows * factor]
 */
function enlargeAndTranspose(values, rows, factor) {
    const columns = values.length / rows;
    const height = rows * factor;
    const result = new Float32Array(columns * height);
    const line = new Float32Array(columns);
    for (let y = 0; y < height; ++y) {
        const centre = (y + 0.5) / factor - 0.5;
        let total = 0;
        line.fill(0);
        for (let row = Math.max(0, Math.floor(centre) - 1); row < Math.min(rows, Math.floor(centre) + 3); ++row) {
            const x = Math.abs(row - centre);
            const weight = x < 1 ? (1.5 * x - 2.5) * x * x + 1 : ((-0.5 * x + 2.5) * x - 4) * x + 2;
            total += weight;
            for (let column = 0; column < columns; ++column) line[column] += weight * values[row * columns + column];
        }
        for (let column = 0; column < columns; ++column) result[column * height + y] = line[column] / total;
    }
    return result;
}

/**
 * @param {Run} run
 * @param {Float32Array} values One a patch.
 * @param {Scale} scale
 * @param {Uint32Array} table
 * @param {number} side About how many pixels across a smooth map has. The browser enlarges it further.
 */
function colouredMap({ rows, columns }, values, { low, high, look }, table, side) {
    let positions = values.map((value) => (high > low ? clamp((value - low) / (high - low), 0, 1) : +(value > low)));
    const factor = isSmooth(look) ? Math.ceil(side / Math.max(rows, columns)) : 1;
    if (factor > 1) positions = enlargeAndTranspose(enlargeAndTranspose(positions, rows, factor), columns, factor);
    const image = new ImageData(columns * factor, rows * factor);
    const pixels = new Uint32Array(image.data.buffer);
    for (let i = 0; i < pixels.length; ++i) pixels[i] = table[clamp(Math.floor(256 * positions[i]), 0, 255)];
    return image;
}

/**
 * The fewest patches that hold `share` of the map's sum.
 * @param {Float32Array} values
 * @param {number} share
 */
function massOutline(values, share) {
    let wanted = share * sumOf(values);
    /** @type {Set<number>} */
    const inside = new Set();
    for (const patch of [...values.keys()].sort((a, b) => values[b] - values[a])) {
        if (wanted <= 0) break;
        inside.add(patch);
        wanted -= values[patch];
    }
    return inside;
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {ImageData} image
 */
function putImage(canvas, image) {
    if (canvas.width !== image.width || canvas.height !== image.height)
        Object.assign(canvas, { width: image.width, height: image.height });
    contextOf(canvas).putImageData(image, 0, 0);
}
