// The page's data, its attachments and its elements. All of the viewer's files become one script.
"use strict";

/** @param {string} id */
function element(id) {
    return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @type {Page} */
const page = JSON.parse(String(element("page").textContent));

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Element} parent
 * @param {Tag} tag
 */
function append(parent, tag, className = "", text = "") {
    const child = parent.appendChild(document.createElement(tag));
    child.className = className;
    child.textContent = text;
    return child;
}

/** @param {Record<string, string>} texts By their elements' ids. */
function setTexts(texts) {
    for (const [id, text] of Object.entries(texts))
        if (element(id).textContent !== text) element(id).textContent = text;
}

/**
 * @param {string} id Of a group of buttons.
 * @param {(value: string) => void} choose
 */
function onSegment(id, choose) {
    for (const button of element(id).querySelectorAll("button")) button.onclick = () => choose(button.value);
}

/**
 * @param {string} id
 * @param {string} value
 */
function showSegment(id, value) {
    for (const button of element(id).querySelectorAll("button"))
        button.setAttribute("aria-pressed", String(button.value === value));
}

/** @param {Attachment} index */
function attachmentBytes(index) {
    const text = atob(String(element(`attachment-${index}`).textContent));
    const bytes = new Uint8Array(text.length);
    for (let i = 0; i < text.length; ++i) bytes[i] = text.charCodeAt(i);
    return bytes;
}

/** @param {Attachment} index */
function decompressed(index) {
    const stream = /** @type {ReadableStream<Uint8Array>} */ (new Response(attachmentBytes(index)).body);
    return new Response(stream.pipeThrough(new DecompressionStream("deflate")));
}

/** @type {Map<Attachment, string>} */
const imageUrls = new Map();

/** @param {Attachment} index */
function attachmentBlob(index) {
    return new Blob([attachmentBytes(index)], { type: String(element(`attachment-${index}`).getAttribute("type")) });
}

/** @param {Attachment | string} image An address stays as it is. */
function imageUrl(image) {
    if (typeof image === "string") return image;
    return remembered(imageUrls, image, () => URL.createObjectURL(attachmentBlob(image)));
}

/**
 * Hands the reader a file.
 * @param {Blob} blob
 * @param {string} name
 */
function saveFile(blob, name) {
    const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(blob), download: name });
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}

/**
 * The option keeps small canvases off the graphics card, where each would be a layer of its own.
 * @param {HTMLCanvasElement} canvas
 */
function contextOf(canvas) {
    return /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { willReadFrequently: true }));
}

/**
 * @param {HTMLCanvasElement} canvas
 * @returns {Promise<Blob>}
 */
function pngOf(canvas) {
    return new Promise((resolve, reject) => canvas.toBlob((blob) => (blob ? resolve(blob) : reject(noMemory()))));
}

function noMemory() {
    return new Error("This device has too little free memory for that. Close other tabs, or choose a smaller photo.");
}

/**
 * @param {number} count
 * @param {string} one
 * @param {string} many
 */
function countText(count, one, many) {
    return `${count} ${count === 1 ? one : many}`;
}

/**
 * @template Key, Value
 * @param {Map<Key, Value>} known
 * @param {Key} key
 * @param {() => Value} make
 */
function remembered(known, key, make) {
    if (!known.has(key)) known.set(key, make());
    return /** @type {Value} */ (known.get(key));
}

/**
 * @param {number} value
 * @param {number} low
 * @param {number} high
 */
function clamp(value, low, high) {
    return Math.min(Math.max(value, low), high);
}

/** @param {string} text */
function capitalised(text) {
    return text.charAt(0).toUpperCase() + text.slice(1);
}

/** Whether the page is one column. page.css has the same condition. */
const narrowScreen = matchMedia("(max-width: 899px), (orientation: portrait)");

/** The part of the address after "#", which counts from 1 as the command's flags do. */
class Address {
    /** @param {string} hash */
    constructor(hash) {
        this.values = new URLSearchParams(hash.slice(1));
        /** @type {string[]} What it asks for that the slide lacks. */
        this.unknown = [];
    }

    /**
     * @param {string} key
     * @param {string[]} choices
     * @param {number} otherwise
     * @returns {number} The index of the key's value.
     */
    choice(key, choices, otherwise) {
        const value = this.values.get(key);
        if (value !== null && choices.includes(value)) return choices.indexOf(value);
        if (value !== null) this.unknown.push(`${key}=${value.slice(0, 40)}`);
        return otherwise;
    }

    /**
     * @param {string} key
     * @param {number} count
     * @param {number} otherwise
     */
    index(key, count, otherwise) {
        return this.choice(key, numbersTo(count), otherwise);
    }
}

/** @param {number} count */
function numbersTo(count) {
    return Array.from({ length: count }, (_, index) => String(index + 1));
}
