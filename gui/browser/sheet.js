// What a live slide shows: the large map with its read-out and colour bar, a tile for each head, and the predictions.
"use strict";

/**
 * @typedef {object} Maps
 * @property {Float32Array} large One value a token.
 * @property {Float32Array[]} heads Empty where there are no tiles.
 */

/** @param {Live["predictions"]} predictions */
function showPredictions({ heading, model, rows }) {
    setTexts({ "predictions-heading": rows.length > 0 ? heading : "Model", model, classes: "" });
    for (const { label, text, share, choose, isChosen } of rows) {
        const row = append(element("classes"), "li", share === undefined ? "raw" : "");
        append(row, "bdi", "", label).title = label;
        append(row, "span", "", text);
        row.classList.toggle("chosen", Boolean(isChosen));
        if (choose) row.onclick = choose;
        if (share !== undefined) append(append(row, "div"), "div").style.width = `${100 * share}%`;
    }
}

/**
 * @param {string} id
 * @param {number} count Of rows or columns; 0 for no numbers.
 * @param {number} start In shares of the photo.
 * @param {number} length
 */
function showGridNumbers(id, count, start, length) {
    element(id).replaceChildren();
    for (let index = 0; index < count; index += Math.ceil(count / 14)) {
        const number = append(element(id), "span", "", String(index + 1));
        number.style.setProperty("--at", `${100 * (start + (length * (index + 0.5)) / count)}%`);
    }
}

class Sheet {
    /**
     * @param {Live} slide
     * @param {Run} run
     * @param {(head: number) => void} chooseHead
     */
    constructor(slide, run, chooseHead) {
        this.run = run;
        this.slide = slide;
        this.prefix = run.tokens.length - run.rows * run.columns;
        /** @type {Float32Array | undefined} The large map's, one a patch. */
        this.values = undefined;
        /** @type {number[]} */
        this.highNorm = [];
        this.brightest = 0;
        this.isShare = true;
        /** @type {number | undefined} The patch that is read out, or -1 outside the crop. */
        this.pointed = undefined;

        for (const old of element("map").querySelectorAll(".picture")) old.remove();
        this.large = new Picture(element("map"), slide, run, false);
        element("tiles").replaceChildren();
        this.tiles = numbersTo(run.heads).map((number, head) => {
            const button = append(element("tiles"), "button", "tile");
            button.onclick = () => chooseHead(head);
            button.setAttribute("aria-label", `Head ${number}`);
            const picture = new Picture(button, slide, run, true);
            const footer = append(button, "span", "footer");
            append(footer, "b", "", number);
            return { button, picture, peak: append(footer, "span") };
        });

        element("maps").style.setProperty("--aspect", String(run.photoAspect));
        element("maps").classList.toggle("numbered", slide.hasGrid);
        element("legend").hidden = !slide.hasColourBar;
        showGridNumbers("row-numbers", slide.hasGrid ? run.rows : 0, run.seen.y, run.seen.height);
        showGridNumbers("column-numbers", slide.hasGrid ? run.columns : 0, run.seen.x, run.seen.width);
        showPredictions(slide.predictions);
    }

    /** Chooses the columns that give the largest tiles, where the height is limited. */
    arrangeTiles() {
        const { heads, seenAspect } = this.run;
        const { clientWidth, clientHeight, style } = element("tiles");
        const rem = parseFloat(getComputedStyle(document.documentElement).fontSize);
        const [gap, footer] = [0.5 * rem, 1.5 * rem];
        /** @param {number} columns */
        const widthWith = (columns) => {
            const height = (clientHeight + gap) / Math.ceil(heads / columns) - gap - footer;
            return Math.min((clientWidth + gap) / columns - gap, narrowScreen.matches ? Infinity : height * seenAspect);
        };
        let best = heads <= 6 ? 3 : clientWidth < 600 ? 4 : 6;
        for (let columns = 1; columns <= heads && !narrowScreen.matches; ++columns)
            if (widthWith(columns) > widthWith(best)) best = columns;
        style.gridTemplateColumns = `repeat(${best}, ${Math.floor(widthWith(best))}px)`;
    }

    /**
     * @param {LiveState} state
     * @param {Words} words
     * @param {Maps | string} maps Or why there are none yet.
     */
    draw({ view, layer, head, token, opacity }, words, maps) {
        const { run, prefix, slide } = this;
        const { hidesHighNorm, sharesScale, firstLayer } = slide.views[view];
        const heads = words.layers[layer];
        const hasMap = view !== "patches";
        this.isShare = view !== "relevance";
        const format = this.isShare ? shareText : scoreText;
        const first = view === "rollout" ? Math.min(firstLayer, layer) : layer;
        const drawnLayers = this.isShare ? run.layers.slice(first, layer + 1) : run.layers;
        const highNorm = [...new Set(drawnLayers.flatMap((each) => each.highNorm))];
        const hiddenText = `on ${countText(highNorm.length, "high-norm token", "high-norm tokens")}, hidden\u00A0(×)`;
        const { look, label, elsewhere } = words.queries[Math.min(token, prefix) + 1];
        const hasTiles = view === "heads";
        if (element("maps").classList.contains("with-tiles") !== hasTiles || !this.values) {
            element("maps").classList.toggle("with-tiles", hasTiles);
            this.arrangeTiles();
        }

        const isReady = typeof maps !== "string";
        const nothing = new Float32Array(run.tokens.length);
        const large = isReady ? maps.large : nothing;
        const crosses = hidesHighNorm ? highNorm : [];
        const marks = {
            query: hasMap && this.isShare ? token - prefix : -1,
            crosses,
            rings: hasTiles && !hidesHighNorm ? highNorm : [],
            hasGrid: slide.hasGrid || !hasMap,
        };
        const shown = shownValues(large.subarray(prefix), crosses);
        const headMaps = isReady ? maps.heads : this.tiles.map(() => nothing);
        const tiles = headMaps.map((map) => shownValues(map.subarray(prefix), crosses));
        const isShared = hasTiles && sharesScale;
        const scale = colourScale(isShared ? new Float32Array(tiles.flatMap((tile) => [...tile])) : shown, look);
        const { isLive } = run.layers[layer];
        const isSilent = hasTiles ? !isLive[head] : view === "attention" && !isLive.includes(true);
        const silence = isSilent ? "The experiment has silenced this attention." : "";
        const notice = heads[hasTiles ? head : 0].whyUnavailable || silence || (isReady ? "" : maps);
        this.large.draw({ ...marks, shown, scale, opacity: notice || !hasMap ? 0 : opacity });
        tiles.forEach((values, index) => {
            const { button, picture, peak } = this.tiles[index];
            const own = isShared ? scale : colourScale(values, look);
            picture.draw({ ...marks, shown: values, scale: own, opacity: isReady ? opacity : 0 });
            button.setAttribute("aria-pressed", String(index === head));
            peak.className = isLive[index] && isReady ? "peak" : "";
            peak.textContent = !isLive[index] ? "muted" : isReady ? shareText(Math.max(...values)) : "";
        });

        const values = large.subarray(prefix);
        const ramp = colourTable(look === "spotlight" ? slide.spotlightColours : slide.colours);
        const bar = /** @type {HTMLCanvasElement} */ (element("ramp"));
        putImage(bar, new ImageData(new Uint8ClampedArray(ramp.buffer), 256));
        element("legend").style.visibility = notice || !hasMap ? "hidden" : "";
        setTexts({
            notice,
            "head-chip": hasTiles ? `Head ${head + 1}` : "",
            low: (scale.clipsLow ? "≤ " : "") + format(scale.low),
            high: (scale.clipsHigh ? "≥ " : "") + format(scale.high),
            "bar-label": label,
            facts: "",
        });
        const hidden = crosses.reduce((sum, patch) => sum + values[patch], 0);
        /** @type {[number, string][]} */
        const facts = [
            [sumOf(large.subarray(0, prefix)), elsewhere],
            [this.isShare ? hidden : hidden / (sumOf(values) || 1), crosses.length > 0 ? hiddenText : ""],
        ];
        for (const [share, meaning] of facts.filter((fact) => fact[1])) {
            const fact = append(element("facts"), "span");
            append(fact, "b", "", shareText(share));
            fact.append(` ${meaning}`);
        }

        this.values = notice || !hasMap ? undefined : values;
        this.highNorm = highNorm;
        this.brightest = shown.indexOf(Math.max(...shown));
        this.pointAt(this.pointed);
    }

    /** @param {number | undefined} pointed Without one, the brightest patch is read out. */
    pointAt(pointed) {
        this.pointed = pointed;
        this.large.pointAt(pointed === undefined ? -1 : pointed);
        const patch = pointed === undefined ? this.brightest : pointed;
        let [place, value, note] = ["", "", ""];
        if (patch < 0) {
            [place, note] = ["Outside the crop", "Never seen by the model"];
        } else if (this.values) {
            const { name } = this.run.tokens[this.prefix + patch];
            place = pointed === undefined ? `Brightest: ${name}` : capitalised(name);
            value = (this.isShare ? shareText : scoreText)(this.values[patch]);
            const times = (this.values[patch] * this.run.tokens.length).toFixed(1);
            note = this.highNorm.includes(patch) ? "a high-norm token" : this.isShare ? `${times} × an even share` : "";
        }
        setTexts({ "read-place": place, "read-value": value, "read-note": note });
    }
}
