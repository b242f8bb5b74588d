// The data that gui/export/web writes into a page. Layers, heads, tokens and patches count from 0.

/** The index of a binary part of the page. */
type Attachment = number;
type ViewName = "rollout" | "attention" | "heads" | "patches" | "relevance";
type Fusion = "mean" | "max" | "min";
type Direction = "looks-at" | "attended-by";
type Look = "auto" | "heat" | "spotlight" | "raw";

interface Page {
    title: string;
    startsDark: boolean;
    fonts: { weight: number; attachment: Attachment }[];
    /** gui/draw/MapStyle.h */
    style: {
        highPercentile: number;
        lowPercentile: number;
        fullyGreyAt: number;
        unseenDimming: number;
        spotlightDarkness: number;
        simpleGamma: number;
        simpleOpacityGain: number;
        simpleLowOpacity: number;
    };
    /** A reader's work is kept under this. */
    id: string;
    /** The most characters of an answer and of a name. */
    limits: { answer: number; name: number };
    models: PageModel[];
    /** The compressed WebAssembly, in a page that has models. */
    module: { plain: Attachment; relaxed: Attachment; largestPhoto: number };
    runs: Run[];
    slides: Slide[];
}

interface Token {
    /** As --query takes it. */
    flag: string;
    name: string;
}

interface Layout {
    heads: number;
    headWidth: number;
    rows: number;
    columns: number;
    tokens: Token[];
    mean: Token;
}

interface Region {
    x: number;
    y: number;
    width: number;
    height: number;
}

interface Layer {
    /** What core/analysis/PackedAttention.h describes. */
    attachment: Attachment | ArrayBuffer;
    isLive: boolean[];
    /** The patches whose norm is high as they enter the layer. */
    highNorm: number[];
}

interface Run extends Layout {
    layers: Layer[];
    /** [heads, T]: what the pooling query looks at; or empty, in a model that does not pool by attention. */
    pooling: number[][];
    /** Or the address of a picture. */
    photo: Attachment | string;
    photoAspect: number;
    seenAspect: number;
    /** What the patches cover, in shares of the photo. */
    seen: Region;
}

interface Slide {
    /** Empty for the view's own. */
    title: string;
    hasTitle: boolean;
    notes: string;
    live?: Live;
    still?: Still;
    /** What is shown until the reader asks for the answer. */
    question?: Still;
    own?: Own;
    homework?: { question: string; scene: HandInScene };
}

interface PageModel {
    /** What core/model/PackedModel.h describes. */
    weights: Attachment;
    title: string;
    heading: string;
    labels: string[];
    isRaw: boolean;
    /** The colour of a masked patch. */
    blank: string;
}

/** As core/model/Experiments.h has them, with each patch as its index. */
interface Experiments {
    masked: number[];
    shuffleSeed: number | null;
    shuffleBlock: number;
    noPositions: boolean;
    skippedLayers: number[];
    mutedHeads: number[][];
}

/** A stored Scene, with the files that it names. */
interface HandInScene {
    version: number;
    photo: string;
    settings: Record<string, string>;
    files: Record<string, Attachment>;
}

/** What runs a slide on any photo. */
interface Own {
    model: number;
    layout: Layout;
    /** Its words are those of a run without experiments, and it names no run. */
    live: Live;
    input: number[];
    photo: Attachment;
    view: ViewName;
    /** -1 for the likeliest. */
    classIndex: number;
    experiments: Experiments;
    /** Whether it shows what the stored slide shows, and so takes that one's place unasked. */
    isExact: boolean;
    top: number;
    relevance: Sentences;
    /** The model's settings. */
    scene: HandInScene;
}

/** What the worker is asked. It hands "load", "run" and "relevance" on to Entry.cpp. */
type WorkerRequest =
    | { kind: "start"; module: ArrayBuffer }
    | { kind: "load"; weights: string }
    | { kind: "prepare"; file: Blob; largest: number }
    | (RunRequest & { kind: "run" })
    | (RunRequest & { kind: "relevance"; classIndex: number; token: number });

interface RunRequest {
    photo: Photo;
    input: number[];
    experiments: Experiments;
}

/** An upright PNG or JPEG that holds nothing but its pixels. */
interface Photo {
    id: string;
    blob: Blob;
}

interface RunReply {
    layers: Layer[];
    pooling: number[][];
    /** In the photo's pixels. */
    seen: Region;
    width: number;
    height: number;
    /** For each place, the patch that a shuffle has put there. */
    sources: number[];
    logits: number[];
    scores: number[];
    milliseconds: number;
}

/** What a reader has done on one slide. */
interface Work {
    /** The part of the address after "#". */
    address: string;
    /** The id of the reader's own photo; "" for the slide's; undefined until that has been decided. */
    photo?: string;
    experiments?: Experiments;
    classIndex?: number;
    /** The view, as the flags of a Scene. */
    flags?: Record<string, string>;
    answer: string;
}

interface Sentences {
    shows: string;
    caveat: string;
}

interface Heading extends Sentences {
    title: string;
    subtitle: string;
}

interface Place {
    layer: number;
    head: number;
    /** -1 for the mean of all patches. */
    token: number;
}

interface Live {
    run: number;
    view: ViewName;
    direction: Direction;
    rolloutStart: Place;
    attentionStart: Place;
    readOutToken: number;
    views: Record<ViewName, LiveView>;
    /** "RRGGBB", 256 times. */
    colours: string;
    spotlightColours: string;
    opacity: number;
    outline: number;
    isSimple: boolean;
    hasGrid: boolean;
    hasColourBar: boolean;
    predictions: { heading: string; model: string; rows: PredictionRow[] };
}

interface PredictionRow {
    label: string;
    text: string;
    share?: number;
    /** A tap chooses the row's class. */
    choose?: () => void;
    isChosen?: boolean;
}

interface LiveView {
    title: string;
    firstLayer: number;
    hidesHighNorm: boolean;
    fusion: Fusion;
    discard: number;
    sharesScale: boolean;
    words: { "looks-at": Words; "attended-by"?: Words };
}

interface Words {
    /** "{}" in a subtitle stands for the query's name. */
    layers: { subtitle: string; whyUnavailable?: string }[][];
    /** For the mean, for each token before the patches, and for any patch, whose `name` is empty. */
    queries: (Sentences & { name: string; label: string; elsewhere: string; look: Look })[];
}

interface Still {
    /** Empty for a single frame. */
    axis: string;
    start: number;
    /** Compressed SVGs, light and dark. Their images are "attachment:N". */
    frames: (Heading & { label: string; wide: Attachment[]; narrow: Attachment[] })[];
}

/** TypeScript 4 lacks these. */
declare var OffscreenCanvas: {
    new (width: number, height: number): HTMLCanvasElement & { convertToBlob(options: object): Promise<Blob> };
};
declare var DecompressionStream: { new (format: string): TransformStream<Uint8Array, Uint8Array> };
