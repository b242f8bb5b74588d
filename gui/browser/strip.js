// The slider at the foot of the page, with a cell for each stop.
"use strict";

class Strip {
    /** @param {(stop: number) => void} choose */
    constructor(choose) {
        this.choose = choose;
        this.cells = element("stops");
        /** @type {string[]} */
        this.labels = [];
        this.stop = 0;
        this.timer = 0;

        /** @param {PointerEvent} event */
        const follow = (event) => {
            const area = this.cells.getBoundingClientRect();
            this.goTo(Math.floor(((event.clientX - area.left) / area.width) * this.labels.length));
        };
        this.cells.onpointerdown = (event) => {
            this.cells.setPointerCapture(event.pointerId);
            follow(event);
        };
        this.cells.onpointermove = (event) => this.cells.hasPointerCapture(event.pointerId) && follow(event);
        element("play").onclick = () => this.play(this.timer === 0);
    }

    /**
     * @param {string} name Empty for no slider.
     * @param {string[]} labels
     * @param {number} stop
     * @param {number} [rangeStart] Where the figure sums up a range that ends at `stop`.
     */
    show(name, labels, stop, rangeStart) {
        /** @type {HTMLElement} */ (this.cells.parentElement).hidden = name === "";
        if (labels.join() !== this.labels.join()) {
            this.cells.replaceChildren();
            for (const label of labels) append(this.cells, "span", "", label);
            this.cells.classList.toggle("crowded", labels.join("").length > 18);
        }
        Object.assign(this, { labels, stop });
        setTexts({ axis: name });
        [...this.cells.children].forEach((cell, index) => {
            const isInRange = rangeStart !== undefined && index >= rangeStart && index < stop;
            cell.className = index === stop ? "chosen" : isInRange ? "in-range" : "";
        });
        this.cells.setAttribute("aria-valuemax", String(labels.length));
        this.cells.setAttribute("aria-valuenow", String(stop + 1));
        this.cells.setAttribute("aria-valuetext", labels[stop]);
    }

    /** @param {number} wanted */
    goTo(wanted) {
        this.play(false);
        const stop = clamp(wanted, 0, this.labels.length - 1);
        if (stop !== this.stop) this.choose(stop);
    }

    /** @param {boolean} isPlaying */
    play(isPlaying) {
        clearInterval(this.timer);
        const next = () => this.choose(this.stop + 1 < this.labels.length ? this.stop + 1 : 0);
        this.timer = isPlaying ? setInterval(next, 700) : 0;
        element("play").setAttribute("aria-pressed", String(isPlaying));
    }
}
