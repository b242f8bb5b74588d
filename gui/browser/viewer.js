// The page around its slides: the address, the theme, the keys and the words.
"use strict";

/** A page that another one holds as text, in an iframe's srcdoc, may not write its address. */
const hasAddress = location.protocol !== "about:";

class Viewer {
    constructor() {
        this.index = 0;
        this.isAsking = false;
        this.addressTimer = 0;
        this.photosBeingRead = 0;
        /** @type {Lab | undefined} */
        this.lab = undefined;
        /** @type {number | undefined} What the reader chose on this slide. */
        this.opacity = undefined;
        this.strip = new Strip((stop) => this.slide.goTo(stop));
        this.list = /** @type {HTMLSelectElement} */ (element("slide-list"));
        page.slides.forEach(({ title, live, still }, index) => {
            const own = live ? live.views[live.view].title : /** @type {Still} */ (still).frames[0].title;
            append(this.list, "option", "", `${index + 1}. ${title || own}`);
        });
        setTexts({ "page-title": page.slides.length > 1 ? page.title : "Vitrine" });
        element("slides").hidden = page.slides.length < 2;
        element("loading").hidden = true;
        /** @type {HTMLElement} */ (document.querySelector("main")).hidden = false;

        const prefersDark = matchMedia("(prefers-color-scheme: dark)");
        document.documentElement.classList.toggle("dark", page.startsDark || prefersDark.matches);
        this.slide = this.makeSlide(location.hash);
        this.showSlide();
        this.connectPhotos();

        /** @param {boolean} [isDark] */
        const setTheme = (isDark) => {
            document.documentElement.classList.toggle("dark", isDark);
            this.slide.refresh();
        };
        prefersDark.onchange = () => setTheme(prefersDark.matches);
        element("theme").onclick = () => setTheme();
        element("copy").onclick = () => this.copyLink();
        element("previous").onclick = () => this.turnTo(this.index - 1);
        element("next").onclick = element("reveal").onclick = () => this.goOn();
        element("copy").hidden = !hasAddress;
        this.list.onchange = () => this.turnTo(this.list.selectedIndex);
        addEventListener("hashchange", () => this.open(location.hash));
        addEventListener("keydown", (event) => this.onKey(event) && event.preventDefault());
        new ResizeObserver(() => requestAnimationFrame(() => this.slide.refresh())).observe(element("stage"));
    }

    /** A photo may be chosen, dropped or pasted. */
    connectPhotos() {
        const input = /** @type {HTMLInputElement} */ (element("photo-input"));
        /** @param {FileList | null | undefined} files */
        const use = async (files) => {
            if (!this.lab || !files || files.length === 0) return;
            this.complain("");
            ++this.photosBeingRead;
            this.showStatus("");
            try {
                const photo = await runner.prepare(files[0]).finally(() => --this.photosBeingRead);
                // A reader who has turned the slide meanwhile still wants the photo.
                this.showStatus("");
                if (this.lab) this.lab.usePhoto(photo);
            } catch (error) {
                this.fail(error);
            }
            input.value = "";
        };
        input.onchange = () => use(input.files);
        element("example").onclick = () => {
            const { lab } = this;
            if (!lab) return;
            const hasWork = lab.work.answer.trim() !== "" || lab.experiments.masked.length > 0;
            if (!hasWork || confirm("Put the example in the place of your photo, and of what you painted on it?"))
                lab.usePhoto();
        };
        addEventListener("paste", (event) => use(/** @type {ClipboardEvent} */ (event).clipboardData?.files));
        addEventListener("dragover", (event) => event.preventDefault());
        addEventListener("drop", (event) => {
            if (!event.dataTransfer || event.dataTransfer.files.length === 0) return;
            event.preventDefault();
            use(event.dataTransfer.files);
        });
    }

    /**
     * Makes the stored slide. The model's takes its place once that has run.
     * @param {string} hash
     * @returns {LiveSlide | StillSlide}
     */
    makeSlide(hash) {
        const address = new Address(hash);
        const count = page.slides.length;
        this.list.selectedIndex = this.index = address.index("slide", count, 0);
        const { question, hasTitle, own, ...answer } = page.slides[this.index];
        this.isAsking = question !== undefined && !address.values.has("revealed");
        const { live, still, notes } = this.isAsking ? { live: undefined, still: question, notes: "" } : answer;
        const work = notebook.works[this.index];
        if (this.lab) this.lab.close();
        this.lab = own && !this.isAsking ? new Lab(own, work, this) : undefined;
        this.opacity = undefined;
        const isForLab = this.lab !== undefined && this.lab.isInUse;
        const namesView = [...address.values.keys()].some((key) => key !== "slide" && key !== "revealed");
        if (isForLab && namesView) work.address = hash;
        showHomework(this);
        element("heading").hidden = !hasTitle;
        element("reveal").hidden = !this.isAsking;
        element("previous").setAttribute("aria-disabled", String(this.index === 0));
        element("next").setAttribute("aria-disabled", String(this.index === count - 1 && !this.isAsking));
        setTexts({ "slide-number": `${this.index + 1} / ${count}`, "notes-text": notes });
        const slide = this.storedSlide(live, still, isForLab ? new Address(work.address) : address);
        this.complainOf(address);
        return slide;
    }

    /**
     * @param {Live | undefined} live
     * @param {Still | undefined} still
     * @param {Address} address
     */
    storedSlide(live, still, address) {
        document.body.className = live ? "live" : "still";
        return live
            ? new LiveSlide(live, page.runs[live.run], address, this)
            : new StillSlide(/** @type {Still} */ (still), address, this);
    }

    /** @param {Address} address */
    complainOf(address) {
        const unknown = address.unknown.join(" and ");
        this.complain(unknown && `The address asks for ${unknown}, which this page lacks. It shows its own choice.`);
    }

    showSlide() {
        this.slide.show();
        this.showPhotoChoice();
        this.showStatus("");
        if (this.lab) this.lab.run();
    }

    showPhotoChoice() {
        element("photo-bar").hidden = !this.lab;
        element("example").hidden = !this.lab || !this.lab.work.photo;
    }

    /** Shows the lab's newest result, or the stored slide if it has none. */
    rebuild() {
        const lab = /** @type {Lab} */ (this.lab);
        const { live, still } = page.slides[this.index];
        const pointed = this.slide instanceof LiveSlide ? this.slide.sheet.pointed : undefined;
        this.slide.close();
        if (lab.result) {
            document.body.className = "live own";
            const slide = (this.slide = new OwnSlide(lab, lab.result, this));
            slide.sheet.pointed = pointed;
        } else {
            this.slide = this.storedSlide(live, still, new Address(""));
        }
        this.slide.show();
        this.showPhotoChoice();
    }

    /** @param {string} work What the model is doing, or "" for nothing. */
    showStatus(work) {
        const status = this.photosBeingRead > 0 ? "Reading the photo…" : work;
        setTexts({ status });
        element("photo-bar").setAttribute("aria-busy", String(status !== ""));
    }

    /** @param {unknown} error */
    fail(error) {
        this.showStatus("");
        this.setBusy(false);
        this.complain(/** @type {Error} */ (error).message);
        element("problem").scrollIntoView();
    }

    /** @param {string} hash */
    open(hash) {
        clearTimeout(this.addressTimer);
        this.strip.play(false);
        this.slide.close();
        this.slide = this.makeSlide(hash);
        this.showSlide();
    }

    /** @param {number} index */
    turnTo(index) {
        if (index < 0 || index >= page.slides.length) return;
        this.open(`#slide=${index + 1}`);
        this.writeAddress();
        scrollTo(0, 0);
    }

    /** To the answer, if it is hidden, and otherwise to the next slide. */
    goOn() {
        if (!this.isAsking) return this.turnTo(this.index + 1);
        this.open(`#slide=${this.index + 1}&revealed`);
        this.writeAddress();
    }

    /** The slide's state has changed. */
    changed() {
        this.complain("");
        if (this.lab && (this.lab.result || (this.lab.own.isExact && this.slide instanceof LiveSlide)))
            this.lab.work.address = this.hash();
        this.slide.show();
        this.writeAddress();
    }

    /** Of what is on screen. */
    hash() {
        const parts = [...(page.slides.length > 1 ? [`slide=${this.index + 1}`] : []), ...this.slide.address()];
        if (page.slides[this.index].question && !this.isAsking) parts.push("revealed");
        return `#${parts.join("&")}`;
    }

    async copyLink() {
        const link = new URL(this.hash(), location.href).href;
        /** @param {boolean} isCopied */
        const show = (isCopied) => {
            element("copy").classList.toggle("copied", isCopied);
            setTexts({ "copy-text": isCopied ? "Copied" : "Copy link" });
        };
        try {
            await navigator.clipboard.writeText(link);
            show(true);
            setTimeout(() => show(false), 2000);
        } catch {
            this.complain(`The browser does not let this page copy. The link is ${link}`);
        }
    }

    /** A moment later, because browsers limit how often a page may do it. */
    writeAddress() {
        clearTimeout(this.addressTimer);
        const hash = this.hash();
        if (hasAddress) this.addressTimer = setTimeout(() => history.replaceState(null, "", hash), 150);
    }

    /**
     * @param {KeyboardEvent} event
     * @returns {boolean} Whether the key was used.
     */
    onKey({ key, target, altKey, ctrlKey, metaKey, defaultPrevented }) {
        const isArrow = key.startsWith("Arrow");
        const hasOwnArrows = target instanceof HTMLInputElement || target instanceof HTMLSelectElement;
        const isTyping = target instanceof HTMLTextAreaElement || target === element("student");
        if (isTyping || altKey || ctrlKey || metaKey || defaultPrevented || (isArrow && hasOwnArrows)) return false;
        const step = ["ArrowLeft", "ArrowUp", "PageUp"].includes(key) ? -1 : 1;
        if (key === "ArrowUp" || key === "ArrowDown") return this.slide.stepHead(step);
        if (isArrow) this.strip.goTo(this.strip.stop + step);
        else if (key === "PageDown" && (page.slides.length > 1 || this.isAsking)) this.goOn();
        else if (key === "PageUp" && page.slides.length > 1) this.turnTo(this.index - 1);
        else return false;
        return true;
    }

    /** @param {Heading} heading */
    showHeading({ title, subtitle, shows, caveat }) {
        // A slide's title and notes tell of its own model, and would be untrue of one that stands in for it.
        const standsIn = this.slide instanceof OwnSlide && !this.slide.lab.own.isExact;
        const shown = (!standsIn && page.slides[this.index].title) || title;
        element("notes").hidden = standsIn || element("notes-text").textContent === "";
        // A subtitle continues its own title, so under another one that moves into it.
        const whole = subtitle && shown !== title ? `${title}, ${subtitle}` : subtitle;
        setTexts({ title: shown, subtitle: whole, shows, caveat });
        element("sentences").hidden = shows + caveat === "";
        const panels = ["sentences", "notes", "homework"].map((id) => element(id));
        document.body.classList.toggle("no-panel", panels.every((panel) => panel.hidden));
    }

    /** @param {boolean} isBusy What is on screen is not yet what was asked for. */
    setBusy(isBusy) {
        element("stage").setAttribute("aria-busy", String(isBusy));
    }

    /** @param {string} problem Empty for none. */
    complain(problem) {
        setTexts({ problem });
        element("problem").hidden = problem === "";
    }
}

/** @param {unknown} cause */
function reportFailure(cause) {
    element("problem").hidden = false;
    setTexts({ problem: `This page is damaged, or needs a newer browser. (${cause})` });
}

addEventListener("error", (event) => reportFailure(event.message));
addEventListener("unhandledrejection", (event) => reportFailure(event.reason));

page.fonts.forEach(async ({ weight, attachment }) => {
    const face = new FontFace("Inter", await decompressed(attachment).arrayBuffer(), { weight: String(weight) });
    document.fonts.add(await face.load());
});

/** @type {Viewer} */
let viewer;
if (notebook.hasQuestions) {
    element("loading").setAttribute("aria-busy", "true");
    notebook.restore().then(() => {
        viewer = new Viewer();
        element("loading").removeAttribute("aria-busy");
    });
} else {
    viewer = new Viewer();
}
