// Writes a zip whose entries are stored as they are, which is all that a lesson's file needs.
"use strict";

/** @param {Uint8Array} bytes */
function crc32(bytes) {
    const table = Uint32Array.from({ length: 256 }, (_, value) => {
        for (let bit = 0; bit < 8; ++bit) value = value & 1 ? 0xedb88320 ^ (value >>> 1) : value >>> 1;
        return value;
    });
    let sum = ~0;
    for (let i = 0; i < bytes.length; ++i) sum = table[(sum ^ bytes[i]) & 255] ^ (sum >>> 8);
    return ~sum >>> 0;
}

/** @param {Map<string, Blob>} entries */
async function zipOf(entries) {
    /** @param {number[]} values */
    const shorts = (...values) => new Uint16Array(values);
    /** @param {number[]} values */
    const longs = (...values) => new Uint32Array(values);
    const files = [];
    const directory = [];
    let offset = 0;
    for (const [name, blob] of entries) {
        const title = new Blob([name]);
        const sum = crc32(new Uint8Array(await blob.arrayBuffer()));
        // The entry needs version 2.0, has a UTF-8 name, is not compressed, and is dated 1 January 1980.
        const header = [shorts(20, 0x800, 0, 0, 0x21), longs(sum, blob.size, blob.size), shorts(title.size, 0)];
        files.push(longs(0x04034b50), ...header, title, blob);
        directory.push(longs(0x02014b50), shorts(20), ...header, shorts(0, 0, 0), longs(0, offset), title);
        offset += 30 + title.size + blob.size;
    }
    const list = new Blob(directory);
    const end = [longs(0x06054b50), shorts(0, 0, entries.size, entries.size), longs(list.size, offset), shorts(0)];
    return new Blob([...files, list, ...end], { type: "application/octet-stream" });
}
