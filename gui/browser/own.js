// A live slide whose run the model in the page has made. It adds the patches, relevance and the experiments.
"use strict";

/**
 * Returns a view whose words are the same for every layer and query.
 * @param {LabResult} result
 * @param {Heading} heading
 * @param {string} label Of its colour bar.
 * @returns {LiveView}
 */
function fixedView({ run }, { title, subtitle, shows, caveat }, label) {
    const layers = run.layers.map(() => [{ subtitle }]);
    const words = { shows, caveat, label, name: "", elsewhere: "", look: /** @type {Look} */ ("heat") };
    const queries = Array(run.tokens.length - run.rows * run.columns + 2).fill(words);
    const plain = { firstLayer: 0, hidesHighNorm: true, discard: 0, sharesScale: false };
    return { ...plain, title, fusion: "mean", words: { "looks-at": { layers, queries } } };
}

/**
 * Returns the experiments as the flags of a Scene.
 * @param {Experiments} experiments
 * @param {number} columns
 */
function experimentFlags({ masked, shuffleSeed, shuffleBlock, noPositions, skippedLayers, mutedHeads }, columns) {
    const flags = {
        mask: masked.map((patch) => `${Math.floor(patch / columns) + 1},${(patch % columns) + 1}`).join("\n"),
        shuffle: shuffleSeed === null ? "" : String(shuffleSeed),
        "shuffle-block": shuffleBlock > 1 ? String(shuffleBlock) : "",
        "no-positions": noPositions ? "true" : "",
        "skip-layer": skippedLayers.map((layer) => layer + 1).join("\n"),
        "mute-head": mutedHeads.map(([layer, head]) => `${layer + 1},${head + 1}`).join("\n"),
    };
    return Object.fromEntries(Object.entries(flags).filter(([, value]) => value !== ""));
}

class OwnSlide extends LiveSlide {
    /**
     * @param {Lab} lab
     * @param {LabResult} result
     * @param {Viewer} viewer
     */
    constructor(lab, result, viewer) {
        const { own, model } = lab;
        const { rows, columns } = result.run;
        const patches = {
            title: "Patches",
            subtitle: `${rows} × ${columns}, of an input of ${own.input.join(" × ")} pixels`,
            shows: "The photo is resized and cut into patches, and each becomes one token.",
            caveat: "Finer detail than that input holds cannot affect the answer.",
        };
        const views = { ...own.live.views, patches: fixedView(result, patches, "") };
        const relevance = { ...own.relevance, title: "Class relevance", subtitle: "" };
        if (model.labels.length > 0) views.relevance = fixedView(result, relevance, "Relevance");
        super({ ...own.live, views, view: own.view }, result.run, new Address(lab.work.address), viewer);
        this.lab = lab;
        this.result = result;
        this.connectExperiments();
        this.connectBrush();
        this.listClasses();
    }

    connectExperiments() {
        const { lab } = this;
        onSegment("tools", (tool) => {
            lab.paints = tool === "paint";
            this.show();
        });
        element("shuffle").onclick = () => lab.experiment({ shuffleSeed: (lab.experiments.shuffleSeed || 0) + 1 });
        element("positions").onclick = () => lab.experiment({ noPositions: !lab.experiments.noPositions });
        element("mute").onclick = () => {
            const { view, layer, head } = this.state;
            if (view !== "heads") return this.turnTo("heads");
            const { mutedHeads } = lab.experiments;
            const others = mutedHeads.filter((muted) => muted[0] !== layer || muted[1] !== head);
            lab.experiment({ mutedHeads: others.length < mutedHeads.length ? others : [...others, [layer, head]] });
        };
        element("reset").onclick = () => lab.experiment(noExperiments);
    }

    /** With the brush, a stroke paints patches out; or back in, if it starts on one that is out. */
    connectBrush() {
        const { lab, sheet } = this;
        const { sources } = this.result.reply;
        const map = element("map");
        /** @type {Set<number> | undefined} */
        let stroke;
        /** @param {number[]} places */
        const paint = (places) => {
            const patches = places.map((place) => sources[place]);
            const { masked } = lab.experiments;
            const others = masked.filter((patch) => !patches.includes(patch));
            lab.experiment({ masked: masked.includes(patches[0]) ? others : [...others, ...patches] });
        };
        let last = -1;
        const { columns } = this.run;
        /** @param {PointerEvent} event */
        const extend = (event) => {
            const place = sheet.large.patchAt(event);
            if (!stroke || place < 0) return;
            // A quick finger passes several patches between two events.
            const from = stroke.size > 0 ? last : place;
            const down = Math.floor(place / columns) - Math.floor(from / columns);
            const right = (place % columns) - (from % columns);
            const steps = Math.max(1, Math.abs(down), Math.abs(right));
            for (let step = 1; step <= steps; ++step)
                stroke.add(from + Math.round((step * down) / steps) * columns + Math.round((step * right) / steps));
            last = place;
            sheet.large.drawOutline(sheet.large.edgesOf(stroke));
        };
        const { onpointerdown, onpointermove, onpointerup, onkeydown } = map;
        map.onpointerdown = (event) => {
            if (!lab.paints) return onpointerdown && onpointerdown.call(map, event);
            stroke = new Set();
            map.setPointerCapture(event.pointerId);
            extend(event);
        };
        map.onpointermove = (event) => (stroke ? extend(event) : onpointermove && onpointermove.call(map, event));
        map.onpointerup = (event) => {
            if (!stroke) return onpointerup && onpointerup.call(map, event);
            if (stroke.size > 0) paint([...stroke]);
            stroke = undefined;
        };
        map.onkeydown = (event) => {
            if (!lab.paints || event.key !== "Enter") return onkeydown && onkeydown.call(map, event);
            paint([Math.max(0, sheet.pointed || 0)]);
        };
    }

    listClasses() {
        const list = /** @type {HTMLSelectElement} */ (element("class-list"));
        const { labels } = this.lab.model;
        if (list.dataset.model !== String(this.lab.own.model)) {
            const { compare } = new Intl.Collator();
            const order = [...labels.keys()].sort((a, b) => compare(labels[a], labels[b]));
            list.replaceChildren(...order.map((index) => new Option(labels[index], String(index))));
            list.dataset.model = String(this.lab.own.model);
        }
        list.onchange = () => this.explain(Number(list.value));
    }

    /** @param {number} classIndex */
    explain(classIndex) {
        this.lab.work.classIndex = classIndex;
        this.turnTo("relevance");
    }

    /** @param {number} score */
    scoreText(score) {
        return this.lab.model.isRaw ? String(Number(score.toPrecision(4))) : probabilityText(score);
    }

    maps() {
        const { view } = this.state;
        if (view === "patches") return { large: new Float32Array(this.run.tokens.length), heads: [] };
        if (view !== "relevance") return super.maps();
        const large = this.lab.relevance();
        this.isWaiting = !large;
        return large ? { large, heads: [] } : "Computing the relevance…";
    }

    /** @param {string} subtitle */
    wholeSubtitle(subtitle) {
        const { classIndex, model } = this.lab;
        const { request, reply } = this.result;
        const about = () => `for “${model.labels[classIndex]}”, ${this.scoreText(reply.scores[classIndex])}`;
        const parts = [this.state.view === "relevance" ? about() : subtitle, experimentText(request.experiments)];
        return [...parts, this.lab.own.isExact ? "" : `in ${model.title}`].filter(Boolean).join("; ");
    }

    show() {
        super.show();
        const { lab, state } = this;
        const { experiments } = this.result.request;
        const isMuted = experiments.mutedHeads.some(([layer, head]) => layer === state.layer && head === state.head);
        const isChanged = experimentText(experiments) !== "";
        showSegment("tools", lab.paints ? "paint" : "query");
        element("map").classList.toggle("painting", lab.paints);
        element("positions").setAttribute("aria-pressed", String(experiments.noPositions));
        element("reset").hidden = !isChanged;
        element("class-control").hidden = state.view !== "relevance";
        /** @type {HTMLSelectElement} */ (element("class-list")).value = String(lab.classIndex);
        setTexts({
            shuffle: experiments.shuffleSeed === null ? "Shuffle" : "Shuffle again",
            mute: state.view !== "heads" ? "Mute a head…" : `${isMuted ? "Unmute" : "Mute"} head ${state.head + 1}`,
        });
        this.showScores(isChanged);
        lab.work.flags = this.flags();
        notebook.save();
    }

    /** @param {boolean} isChanged The class that led before the experiments then keeps its row. */
    showScores(isChanged) {
        const { lab } = this;
        const { before, reply } = this.result;
        const { labels, heading, title, isRaw } = lab.model;
        const classes = new Set([...lab.ranked(reply.scores).slice(0, lab.own.top), ...lab.ranked(before).slice(0, 1)]);
        const rows = [...classes].map((index) => ({
            label: labels[index],
            text: (isChanged ? `${this.scoreText(before[index])} → ` : "") + this.scoreText(reply.scores[index]),
            share: isRaw ? undefined : reply.scores[index],
            isChosen: this.state.view === "relevance" && index === lab.classIndex,
            choose: () => this.explain(index),
        }));
        showPredictions({ heading: isChanged ? "Before → after" : heading, model: title, rows });
        const [was, now] = [before, reply.scores].map((scores) => {
            const top = lab.ranked(scores)[0];
            return top === undefined ? "" : `${labels[top]} ${this.scoreText(scores[top])}`;
        });
        setTexts({ verdict: isChanged && now ? `${was} → ${now}` : now });
    }

    /** Returns what is on screen, as the flags of a Scene. */
    flags() {
        const { view, layer, head, token, direction } = this.state;
        const { fusion, discard } = this.slide.views[view];
        const { experiments } = this.result.request;
        const changes = experimentFlags(experiments, this.run.columns);
        const query = this.tokenAt(token).flag;
        if (view === "relevance") return { ...changes, view, "class-index": String(this.lab.classIndex) };
        if (view === "patches") return { ...changes, view };
        const range = `${this.firstLayer() + 1}-${layer + 1}`;
        if (view === "rollout") return { ...changes, view, query, fusion, layer: range, discard: String(discard) };
        const ofLayer = { ...changes, view, query, direction, layer: String(layer + 1) };
        return view === "heads" ? { ...ofLayer, head: String(head + 1) } : { ...ofLayer, fusion };
    }
}
