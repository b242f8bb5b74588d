// One map over the photo, with its marks. The browser scales and blends the layers, so a new map is a few pixels.
"use strict";

/**
 * @typedef {object} Overlay
 * @property {Float32Array} shown One value a patch.
 * @property {Scale} scale
 * @property {number} opacity
 * @property {number} query Its patch, or a negative number.
 * @property {number[]} crosses
 * @property {number[]} rings
 * @property {boolean} hasGrid
 */

/**
 * @param {HTMLElement} layer
 * @param {{x: number, y: number, width: number, height: number}} shares Of its parent.
 */
function placeLayer(layer, { x, y, width, height }) {
    Object.assign(layer.style, {
        left: `${100 * x}%`,
        top: `${100 * y}%`,
        width: `${100 * width}%`,
        height: `${100 * height}%`,
    });
}

class Picture {
    /**
     * @param {HTMLElement} parent
     * @param {Live} slide
     * @param {Run} run
     * @param {boolean} isTile It is small, and shows only what the model saw.
     */
    constructor(parent, slide, run, isTile) {
        this.run = run;
        this.slide = slide;
        this.isTile = isTile;
        this.box = append(parent, "span", "picture");
        this.box.style.aspectRatio = String(isTile ? run.seenAspect : run.photoAspect);
        const photo = Object.assign(append(this.box, "img"), { src: imageUrl(run.photo), alt: "", draggable: false });
        this.photo = photo;
        this.grey = append(this.box, "span", "grey");
        this.seen = append(this.box, "span", "seen");
        const { x, y, width, height } = run.seen;
        if (isTile) placeLayer(photo, { x: -x / width, y: -y / height, width: 1 / width, height: 1 / height });
        else placeLayer(this.seen, run.seen);
        this.seen.classList.toggle("cropped", !isTile && Math.min(width, height) < 0.995);
        this.canvas = append(this.seen, "canvas");

        // In units of one patch.
        const marks = this.seen.appendChild(document.createElementNS("http://www.w3.org/2000/svg", "svg"));
        marks.setAttribute("viewBox", `0 0 ${run.columns} ${run.rows}`);
        marks.setAttribute("preserveAspectRatio", "none");
        this.marks = marks;
        this.drawGrid = this.addMark("grid");
        this.drawSymbols = this.addMark("symbols");
        this.drawOutline = this.addMark("outline");
        this.drawPointer = this.addMark("pointer");
        this.drawQuery = this.addMark("query");
    }

    /**
     * A line over a darker one.
     * @param {string} name
     * @returns {(parts: string[]) => void}
     */
    addMark(name) {
        const paths = ["keyline", "line"].map((layer) => {
            const path = this.marks.appendChild(document.createElementNS("http://www.w3.org/2000/svg", "path"));
            path.setAttribute("class", `${name} ${layer}`);
            return path;
        });
        let drawn = "";
        return (parts) => {
            if (parts.join("") === drawn) return;
            drawn = parts.join("");
            for (const path of paths) path.setAttribute("d", drawn);
        };
    }

    /** @param {number} patch */
    cornerOf(patch) {
        return `M${patch % this.run.columns} ${Math.floor(patch / this.run.columns)}`;
    }

    /** @param {number} patch Negative for none. */
    boxOf(patch) {
        return patch < 0 ? [] : [`${this.cornerOf(patch)}h1v1h-1z`];
    }

    /** @param {Set<number>} inside */
    edgesOf(inside) {
        const { columns } = this.run;
        return [...inside].flatMap((patch) =>
            [
                !inside.has(patch - columns) && "h1",
                !inside.has(patch + columns) && "m0 1h1",
                (patch % columns === 0 || !inside.has(patch - 1)) && "v1",
                (patch % columns === columns - 1 || !inside.has(patch + 1)) && "m1 0v1",
            ].flatMap((edge) => (edge ? [this.cornerOf(patch) + edge] : [])),
        );
    }

    /** @param {Overlay} overlay */
    draw({ shown, scale, opacity, query, crosses, rings, hasGrid }) {
        const { run, slide } = this;
        const across = numbersTo(run.rows - 1).map((row) => `M0 ${row}H${run.columns}`);
        const down = numbersTo(run.columns - 1).map((column) => `M${column} 0V${run.rows}`);
        this.drawGrid(hasGrid ? [...across, ...down] : []);
        this.box.classList.toggle("bare", opacity === 0);
        const isSpotlight = scale.look === "spotlight";
        const strength = Math.min(1, opacity / page.style.fullyGreyAt);
        this.grey.style.opacity = String(isSpotlight ? 0 : strength);
        this.seen.style.setProperty("--dimming", String(strength * page.style.unseenDimming));
        const { simpleGamma, simpleOpacityGain, simpleLowOpacity } = page.style;
        const isSimple = (slide.isSimple || this.isTile) && !isSpotlight;
        this.box.classList.toggle("lifted", isSimple);
        for (const channel of isSimple ? element("gamma").children : [])
            channel.setAttribute("exponent", String(1 - (1 - simpleGamma) * strength));
        this.canvas.style.opacity = String(isSpotlight ? strength : opacity * (isSimple ? simpleOpacityGain : 1));
        this.canvas.className = isSmooth(scale.look) ? "" : "blocks";
        const table = colourTable(isSpotlight ? "spotlight" : slide.colours, isSimple ? simpleLowOpacity : 1);
        putImage(this.canvas, colouredMap(run, shown, scale, table, this.isTile ? 56 : 280));

        // Symbols stay round where patches are not square.
        const stretch = (run.seenAspect * run.rows) / run.columns;
        const radius = this.isTile ? 0.2 : 0.14;
        const [x, y] = [radius * Math.min(1, 1 / stretch), radius * Math.min(1, stretch)];
        const cross = `m${0.5 - x} ${0.5 - y}l${2 * x} ${2 * y}m0 ${-2 * y}l${-2 * x} ${2 * y}`;
        const ring = `m${0.5 - x} 0.5a${x} ${y} 0 0 0 ${2 * x} 0a${x} ${y} 0 0 0 ${-2 * x} 0`;
        const symbols = [
            ...crosses.map((patch) => this.cornerOf(patch) + cross),
            ...rings.map((patch) => this.cornerOf(patch) + ring),
        ];
        this.drawSymbols(opacity > 0 ? symbols : []);
        this.drawOutline(opacity > 0 && slide.outline > 0 ? this.edgesOf(massOutline(shown, slide.outline)) : []);
        this.drawQuery(this.boxOf(query));
    }

    /** @param {number} patch Negative for none. */
    pointAt(patch) {
        this.drawPointer(this.boxOf(patch));
    }

    /**
     * -1 where the model did not look.
     * @param {MouseEvent} event
     */
    patchAt({ clientX, clientY }) {
        const { rows, columns } = this.run;
        const area = this.seen.getBoundingClientRect();
        const column = Math.floor(((clientX - area.left) / area.width) * columns);
        const row = Math.floor(((clientY - area.top) / area.height) * rows);
        return row >= 0 && row < rows && column >= 0 && column < columns ? row * columns + column : -1;
    }
}
