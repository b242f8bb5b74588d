// A slide that shows figures as Vitrine drew them: one for each stop of the view's axis.
"use strict";

class StillSlide {
    /**
     * @param {Still} slide
     * @param {Address} address
     * @param {Viewer} viewer
     */
    constructor(slide, address, viewer) {
        this.slide = slide;
        this.viewer = viewer;
        this.key = slide.axis.toLowerCase();
        this.values = slide.frames.map((frame) => frame.label.replace("%", ""));
        this.stop = address.choice(this.key, this.values, slide.start);
        this.isEnlarged = false;
        /** @type {Attachment | undefined} The drawing that is on screen, or on its way. */
        this.drawing = undefined;
        element("figure").replaceChildren();
        element("enlarge").onclick = element("figure").onclick = () => {
            this.isEnlarged = !this.isEnlarged;
            this.show();
        };
    }

    address() {
        return this.key ? [`${this.key}=${this.values[this.stop]}`] : [];
    }

    /** @param {number} stop */
    goTo(stop) {
        this.stop = stop;
        this.viewer.changed();
    }

    stepHead() {
        return false;
    }

    async show() {
        const { axis, frames } = this.slide;
        const frame = frames[this.stop];
        const figure = element("figure");
        this.viewer.showHeading(frame);
        this.viewer.strip.show(axis, frames.map(({ label }) => label), this.stop);
        figure.classList.toggle("enlarged", this.isEnlarged);
        setTexts({ enlarge: this.isEnlarged ? "Fit to the screen" : "Enlarge" });

        const isNarrow = document.body.clientWidth < 640 && !this.isEnlarged;
        const isDark = document.documentElement.classList.contains("dark");
        const drawing = (isNarrow ? frame.narrow : frame.wide)[Number(isDark)];
        if (drawing === this.drawing) return;
        this.drawing = drawing;
        this.viewer.setBusy(true);
        const source = await decompressed(drawing).text();
        const svg = new DOMParser().parseFromString(source, "image/svg+xml").documentElement;
        // The old figure stays until the new one's images can be drawn.
        await Promise.all(
            [...svg.querySelectorAll("image")].map((image) => {
                const src = imageUrl(Number(String(image.getAttribute("xlink:href")).split(":")[1]));
                image.setAttribute("xlink:href", src);
                return new Promise((onload) => Object.assign(new Image(), { onload, src }));
            }),
        );
        if (drawing !== this.drawing) return;
        svg.removeAttribute("width");
        svg.removeAttribute("height");
        figure.replaceChildren(svg);
        this.viewer.setBusy(false);
    }

    refresh() {
        this.show();
    }

    close() {
        this.drawing = undefined;
    }
}
