// A live slide: what the reader has chosen, the controls that change it, and the maps that follow.
"use strict";

/** @typedef {Place & {view: ViewName, direction: Direction, opacity: number}} LiveState */

/** @type {Attention | undefined} Slides of one run share it. A phone has no room for every run's. */
let latestAttention;

/**
 * @param {Live} slide
 * @param {Run} run
 */
function attentionFor(slide, run) {
    const { fusion, discard } = slide.views.rollout;
    const known = latestAttention;
    if (known && known.run === run && known.fusion === fusion && known.discard === discard) return known;
    return (latestAttention = new Attention(run, fusion, discard));
}

/** @param {ViewName} view */
function isOfOneLayer(view) {
    return view === "attention" || view === "heads";
}

class LiveSlide {
    /**
     * @param {Live} slide
     * @param {Run} run
     * @param {Address} address
     * @param {Viewer} viewer
     */
    constructor(slide, run, address, viewer) {
        this.slide = slide;
        this.viewer = viewer;
        this.run = run;
        this.attention = attentionFor(slide, run);
        this.sheet = new Sheet(slide, run, (head) => this.change({ head }));
        this.state = this.stateAt(address);
        /** Rollout and attention each return to their own layer. */
        this.layers = { rollout: slide.rolloutStart.layer, attention: slide.attentionStart.layer };
        const { prefix } = this.attention;
        const middle = prefix + Math.floor(this.run.rows / 2) * this.run.columns + Math.floor(this.run.columns / 2);
        this.lastPatch = slide.attentionStart.token >= prefix ? slide.attentionStart.token : middle;
        this.lastToken = slide.readOutToken;
        this.isWaiting = false;
        this.work = new MessageChannel(); // Unlike a timer, it comes back at once.
        this.work.port1.onmessage = () => this.computeAhead();
        this.work.port2.postMessage(null);
        this.connectControls();
        this.connectMap();
    }

    /**
     * @param {Address} address
     * @returns {LiveState}
     */
    stateAt(address) {
        const { slide, run } = this;
        const views = /** @type {ViewName[]} */ (Object.keys(slide.views));
        /** @type {Direction[]} */
        const directions = ["looks-at", "attended-by"];
        let view = views[address.choice("view", views, views.indexOf(slide.view))];
        if (address.values.has("head") && (address.values.get("view") || "attention") === "attention") view = "heads";
        const start = isOfOneLayer(view) ? slide.attentionStart : slide.rolloutStart;
        const flags = [run.mean, ...run.tokens].map((token) => token.flag);
        return {
            view,
            layer: address.index("layer", run.layers.length, start.layer),
            head: address.index("head", run.heads, slide.attentionStart.head),
            token: address.choice("query", flags, start.token + 1) - 1,
            direction: directions[address.choice("direction", directions, directions.indexOf(slide.direction))],
            opacity: this.viewer.opacity === undefined ? slide.opacity : this.viewer.opacity,
        };
    }

    address() {
        const { view, layer, head, token, direction } = this.state;
        return [
            ...(view === "heads" ? [] : [`view=${view}`]),
            `layer=${layer + 1}`,
            ...(view === "heads" ? [`head=${head + 1}`] : []),
            `query=${this.tokenAt(token).flag}`,
            ...(view === "rollout" || direction === this.slide.direction ? [] : [`direction=${direction}`]),
        ];
    }

    /** @param {number} token */
    tokenAt(token) {
        return token === meanOfPatches ? this.run.mean : this.run.tokens[token];
    }

    /** @param {Partial<LiveState>} changes */
    change(changes) {
        Object.assign(this.state, changes);
        this.viewer.changed();
    }

    /** @param {number} layer */
    goTo(layer) {
        this.change({ layer });
    }

    /** @param {number} count */
    stepHead(count) {
        if (this.state.view !== "heads") return false;
        this.change({ head: clamp(this.state.head + count, 0, this.run.heads - 1) });
        return true;
    }

    /**
     * @param {ViewName} view
     * @param {number} [chosen] The query there.
     */
    turnTo(view, chosen) {
        const [from, to] = [this.state.view, view].map((name) => (isOfOneLayer(name) ? "attention" : "rollout"));
        const starts = { rollout: this.slide.rolloutStart, attention: this.slide.attentionStart };
        this.layers[from] = this.state.layer;
        // A query that the reader chose stays.
        const token = this.state.token === starts[from].token ? starts[to].token : this.state.token;
        this.change({ view, layer: this.layers[to], token: chosen === undefined ? token : chosen });
    }

    connectControls() {
        onSegment("views", (view) => this.turnTo(/** @type {ViewName} */ (view)));
        onSegment("queries", (kind) => this.change({ token: kind === "patch" ? this.lastPatch : this.lastToken }));
        onSegment("directions", (direction) => this.change({ direction: /** @type {Direction} */ (direction) }));
        const opacity = /** @type {HTMLInputElement} */ (element("opacity"));
        opacity.valueAsNumber = 100 * this.state.opacity;
        opacity.oninput = () => this.change({ opacity: (this.viewer.opacity = opacity.valueAsNumber / 100) });
        element("save-overlay").onclick = () => saveOverlay(this.sheet.large);
        for (const button of element("views").querySelectorAll("button"))
            button.hidden = !(button.value in this.slide.views);
    }

    /** A tap or a click chooses the query. A finger that rests or slides only reads. */
    connectMap() {
        const { sheet, run } = this;
        const map = element("map");
        /** @param {number} patch */
        const choose = (patch) => {
            if (patch < 0) return;
            const token = this.attention.prefix + patch;
            // Rollout is nearly the same from every patch, so the heads show what the choice does.
            if (isOfOneLayer(this.state.view)) this.change({ token });
            else this.turnTo("heads", token);
        };
        /** @type {PointerEvent | undefined} */
        let press;
        map.onpointermove = (event) => {
            if (press && Math.hypot(event.x - press.x, event.y - press.y) > 10) press = undefined;
            sheet.pointAt(sheet.large.patchAt(event));
        };
        map.onpointerdown = (event) => {
            press = event.button === 0 ? event : undefined;
            sheet.pointAt(sheet.large.patchAt(event));
        };
        map.onpointerup = (event) => {
            if (press && (event.pointerType === "mouse" || event.timeStamp - press.timeStamp < 500))
                choose(sheet.large.patchAt(press));
            press = undefined;
        };
        map.onpointerleave = map.onblur = () => sheet.pointAt(undefined);
        // With the focus, the map would take the arrow keys from the layers. A menu would end a long touch.
        map.onmousedown = map.oncontextmenu = (event) => event.preventDefault();

        map.onfocus = () => sheet.pointAt(this.lastPatch - this.attention.prefix);
        map.onkeydown = (event) => {
            const patch = Math.max(0, sheet.pointed || 0);
            const down = Number(event.key === "ArrowDown") - Number(event.key === "ArrowUp");
            const right = Number(event.key === "ArrowRight") - Number(event.key === "ArrowLeft");
            const row = clamp(Math.floor(patch / run.columns) + down, 0, run.rows - 1);
            const column = clamp((patch % run.columns) + right, 0, run.columns - 1);
            if (event.key === "Enter" || event.key === " ") choose(patch);
            else if (down || right) sheet.pointAt(row * run.columns + column);
            else return;
            event.preventDefault();
        };
    }

    firstLayer() {
        return Math.min(this.slide.views.rollout.firstLayer, this.state.layer);
    }

    /** The layers whose whole matrices the maps need, and which have not been summarised yet. */
    missingLayers() {
        const { view, layer, token, direction } = this.state;
        if (view === "patches" || view === "relevance") return [];
        if (view !== "rollout" && token !== meanOfPatches && direction === "looks-at") return [];
        const first = view === "rollout" ? this.firstLayer() : layer;
        return [...this.run.layers.keys()].slice(first, layer + 1).filter((index) => !this.attention.summaries[index]);
    }

    /** Summarises what is waited for, and then the other layers, in slices that are too short to delay a tap. */
    computeAhead() {
        const missing = this.missingLayers();
        const layer = [...missing, ...this.run.layers.keys()].find((index) => !this.attention.summaries[index]);
        if (layer === undefined) return;
        for (const end = performance.now() + 8; performance.now() < end && !this.attention.summaries[layer]; )
            this.attention.advance(layer);
        if (this.isWaiting && this.attention.summaries[layer]) this.show();
        this.work.port2.postMessage(null);
    }

    /** @returns {Maps | string} Or why there are none yet. */
    maps() {
        const { attention } = this;
        const { view, layer, head, token, direction } = this.state;
        if (view === "rollout") return { large: attention.rollout(this.firstLayer(), layer, token), heads: [] };
        if (view === "attention") return { large: attention.fusedMap(layer, token, direction), heads: [] };
        const heads = this.sheet.tiles.map((_, index) => attention.headMap(layer, index, token, direction));
        return { large: heads[head], heads };
    }

    show() {
        const { view, layer, head, token, direction, opacity } = this.state;
        const { prefix } = this.attention;
        const { title, words: byDirection } = this.slide.views[view];
        const words = byDirection[direction] || byDirection["looks-at"];
        const missing = this.missingLayers().length;
        this.isWaiting = missing > 0;
        const waiting = `Computing: ${missing} ${missing === 1 ? "layer" : "layers"} to go`;
        this.sheet.draw(this.state, words, this.isWaiting ? waiting : this.maps());

        const { subtitle } = words.layers[layer][view === "heads" ? head : 0];
        const sentences = words.queries[Math.min(token, prefix) + 1];
        const queryName = sentences.name || this.tokenAt(token).name;
        const whole = this.wholeSubtitle(subtitle.replace("{}", queryName));
        this.viewer.showHeading({ ...sentences, title, subtitle: whole });
        const rangeStart = view === "rollout" ? this.firstLayer() : undefined;
        const hasLayers = view === "rollout" || isOfOneLayer(view);
        this.viewer.strip.show(hasLayers ? "Layer" : "", numbersTo(this.run.layers.length), layer, rangeStart);

        this[token >= prefix ? "lastPatch" : "lastToken"] = token;
        const name = this.lastToken === meanOfPatches ? "mean" : this.tokenAt(this.lastToken).name.replace(/^the /, "");
        element("queries").children[0].textContent = capitalised(name);
        showSegment("queries", token >= prefix ? "patch" : "token");
        showSegment("views", view);
        showSegment("directions", direction);
        element("query-control").hidden = !hasLayers;
        element("direction-control").hidden = !byDirection["attended-by"];
        element("opacity").style.setProperty("--share", `${100 * opacity}%`);
        setTexts({ "opacity-text": `${Math.round(100 * opacity)}%` });
        this.viewer.setBusy(this.isWaiting);
    }

    /** @param {string} subtitle */
    wholeSubtitle(subtitle) {
        return subtitle;
    }

    refresh() {
        this.sheet.arrangeTiles();
    }

    close() {
        this.work.port1.onmessage = null;
        this.work.port1.close();
    }
}
