// The large map as a PNG, from the same layers that the browser blends on screen.
"use strict";

/** @param {Picture} picture */
async function saveOverlay({ photo, grey, canvas: map, marks, run }) {
    await photo.decode();
    const scale = Math.max(1, 900 / Math.max(photo.naturalWidth, photo.naturalHeight));
    const [width, height] = [photo.naturalWidth, photo.naturalHeight].map((side) => Math.round(scale * side));
    const canvas = Object.assign(document.createElement("canvas"), { width, height });
    const context = contextOf(canvas);
    context.drawImage(photo, 0, 0, width, height);
    Object.assign(context, { globalCompositeOperation: "saturation", globalAlpha: Number(grey.style.opacity) });
    context.fillRect(0, 0, width, height);

    // From here on, one unit is one patch. What the model never saw is dimmed.
    const patches = new DOMMatrix()
        .translate(run.seen.x * width, run.seen.y * height)
        .scale((run.seen.width * width) / run.columns, (run.seen.height * height) / run.rows);
    /** @param {string} outline */
    const placed = (outline) => {
        const path = new Path2D();
        path.addPath(new Path2D(outline), patches);
        return path;
    };
    const unseen = placed(`M0 0H${run.columns}V${run.rows}H0z`);
    unseen.rect(0, 0, width, height);
    context.globalCompositeOperation = "source-over";
    context.globalAlpha *= page.style.unseenDimming;
    context.fill(unseen, "evenodd");
    context.globalAlpha = Math.min(1, Number(map.style.opacity));
    context.imageSmoothingEnabled = map.className !== "blocks";
    context.setTransform(patches);
    context.drawImage(map, 0, 0, run.columns, run.rows);
    context.resetTransform();

    for (const path of marks.querySelectorAll("path:not(.pointer)")) {
        const { stroke, strokeWidth, opacity, display } = getComputedStyle(path);
        const lineWidth = (parseFloat(strokeWidth) * Math.max(width, height)) / 600;
        Object.assign(context, { strokeStyle: stroke, lineWidth, globalAlpha: Number(opacity) });
        if (display !== "none") context.stroke(placed(path.getAttribute("d") || ""));
    }
    saveFile(await pngOf(canvas), "vitrine-overlay.png");
}
