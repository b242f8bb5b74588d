// A reader's work: keeping it from one visit to the next, and handing it in.
"use strict";

/**
 * @template Result
 * @param {IDBRequest<Result>} request
 * @returns {Promise<Result>}
 */
function outcomeOf(request) {
    return new Promise((resolve, reject) => {
        request.onsuccess = () => resolve(request.result);
        request.onerror = () => reject(request.error);
    });
}

/** Only a page that asks questions keeps anything in the browser. */
class Notebook {
    constructor() {
        this.hasQuestions = page.slides.some((slide) => slide.homework);
        this.name = "";
        /** The id of the photo that slides start with. */
        this.lastPhoto = "";
        /** @type {Work[]} */
        this.works = page.slides.map(() => ({ address: "", answer: "" }));
        /** @type {Map<string, Blob>} */
        this.photos = new Map();
        /** @type {Set<string>} The photos that the browser holds already. */
        this.keptPhotos = new Set();
        /** @type {IDBDatabase | undefined} */
        this.database = undefined;
    }

    async restore() {
        if (!this.hasQuestions) return;
        try {
            const opening = indexedDB.open(`vitrine ${page.id}`);
            opening.onupgradeneeded = () => opening.result.createObjectStore("work");
            const database = await outcomeOf(opening);
            /** @param {string} key */
            const read = (key) => outcomeOf(database.transaction("work").objectStore("work").get(key));
            Object.assign(this, await read("notebook"));
            for (const id of this.photosInUse()) this.photos.set(id, await read(id));
            this.keptPhotos = new Set(this.photos.keys());
            this.database = database;
        } catch {
            this.warn();
        }
    }

    warn() {
        setTexts({ kept: "This browser keeps nothing for this page, so hand in before you close or reload it." });
    }

    photosInUse() {
        return new Set([this.lastPhoto, ...this.works.map((work) => work.photo || "")].filter(Boolean));
    }

    save() {
        if (!this.database) return;
        const transaction = this.database.transaction("work", "readwrite");
        transaction.onabort = () => this.warn();
        const store = transaction.objectStore("work");
        store.put({ name: this.name, lastPhoto: this.lastPhoto, works: this.works }, "notebook");
        for (const [id, blob] of this.photos) if (!this.keptPhotos.has(id)) store.put(blob, id);
        for (const id of this.keptPhotos) if (!this.photos.has(id)) store.delete(id);
        this.keptPhotos = new Set(this.photos.keys());
        transaction.commit();
    }

    /** For a computer that others use too. */
    async forget() {
        const { database } = this;
        this.database = undefined;
        if (database) database.close();
        if (database) await outcomeOf(indexedDB.deleteDatabase(database.name));
    }

    /**
     * @param {Work} work
     * @param {Photo} [photo]
     */
    usePhoto(work, photo) {
        work.photo = this.lastPhoto = photo ? photo.id : "";
        if (photo) this.photos.set(photo.id, photo.blob);
        const used = this.photosInUse();
        for (const id of this.photos.keys()) if (!used.has(id)) this.photos.delete(id);
    }

    /**
     * @param {Work} work
     * @returns {Photo | undefined}
     */
    photoOf({ photo: id = "" }) {
        const blob = this.photos.get(id);
        return blob && { id, blob };
    }

    /** Returns the lesson's file that docs/reference/formats.md describes, with the slides that ask a question. */
    handIn() {
        /** @type {Map<string, Blob>} */
        const files = new Map();
        const slides = page.slides.flatMap(({ title, own, homework }, index) => {
            if (!homework) return [];
            const work = this.works[index];
            const { files: held, ...scene } = homework.scene;
            for (const [name, attachment] of Object.entries(held)) files.set(name, attachmentBlob(attachment));
            if (own) {
                const photo = this.photoOf(work) || { id: String(own.photo), blob: attachmentBlob(own.photo) };
                const changes = experimentFlags(work.experiments || own.experiments, own.layout.columns);
                scene.photo = `files/${photo.id}/Photo.${photo.blob.type === "image/png" ? "png" : "jpg"}`;
                scene.settings = { ...scene.settings, ...(work.flags || { view: own.view, ...changes }) };
                files.set(scene.photo, photo.blob);
            }
            return [{ title, question: homework.question, answer: work.answer, scene }];
        });
        const lesson = { format: "vitrine-lesson", version: 2, student: this.name.trim(), slides };
        const opening = Object.entries({
            mimetype: new Blob(["application/x-vitrine-lesson"]),
            "lesson.json": new Blob([JSON.stringify(lesson)]),
        });
        return zipOf(new Map([...opening, ...files]));
    }
}

const notebook = new Notebook();

/**
 * Shows the slide's question, if it has one, with the reader's answer.
 * @param {Viewer} viewer
 */
function showHomework(viewer) {
    const { homework } = page.slides[viewer.index];
    const work = notebook.works[viewer.index];
    element("question").hidden = element("homework").hidden = !homework || viewer.isAsking;
    if (!homework) return;
    const answer = /** @type {HTMLTextAreaElement} */ (element("answer"));
    const name = /** @type {HTMLInputElement} */ (element("student"));
    const asked = notebook.works.filter((_, index) => page.slides[index].homework);
    const blanks = () => asked.filter((each) => each.answer.trim() === "").length;
    const count = () => setTexts({ answered: `${asked.length - blanks()} of ${asked.length} answered` });
    setTexts({ question: homework.question, "question-beside": homework.question });
    count();
    Object.assign(answer, { value: work.answer, maxLength: page.limits.answer });
    Object.assign(name, { value: notebook.name, maxLength: page.limits.name });
    setTexts({ handed: "" });
    answer.oninput = name.oninput = () => {
        work.answer = answer.value;
        notebook.name = name.value;
        notebook.save();
        count();
    };
    element("hand-in").onclick = async () => {
        const student = notebook.name.trim();
        if (student === "") {
            setTexts({ handed: "Write your name first." });
            return name.focus();
        }
        const words = student.slice(0, 60).match(/[\p{L}\p{M}\p{N}]+/gu) || ["Homework"];
        const file = `${words.join("-")}.vitrine-lesson`;
        saveFile(await notebook.handIn(), file);
        const unanswered = `${countText(blanks(), "question has", "questions have")} no answer yet.`;
        const next = blanks() > 0 ? unanswered : "Give that file to your teacher.";
        setTexts({ handed: `Saved as ${file}, among your downloads. ${next}` });
    };
    element("forget").onclick = async () => {
        if (!confirm("Remove your name, answers and photos from this browser?")) return;
        await notebook.forget();
        location.hash = "";
        location.reload();
    };
}
