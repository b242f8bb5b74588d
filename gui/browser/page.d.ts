// The data that gui/export/web writes into a page. Layers, heads, tokens and patches count from 0.

/** The index of a binary part of the page. */
type Attachment = number;
type ViewName = "rollout" | "attention" | "heads";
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
    runs: Run[];
    slides: Slide[];
}

interface Token {
    /** As --query takes it. */
    flag: string;
    name: string;
}

interface Run {
    /** An attachment holds, for each head, int16 q [T, d], int16 k [T, d] and float32 weights [d]. */
    layers: { attachment: Attachment; isLive: boolean[] }[];
    heads: number;
    headWidth: number;
    rows: number;
    columns: number;
    tokens: Token[];
    mean: Token;
    /** [heads, T]: what the pooling query looks at; or empty, in a model that does not pool by attention. */
    pooling: number[][];
    photo: Attachment;
    photoAspect: number;
    seenAspect: number;
    /** What the patches cover, in shares of the photo. */
    seen: { x: number; y: number; width: number; height: number };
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
    predictions: { heading: string; model: string; rows: { label: string; text: string; share?: number }[] };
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
    layers: { heads: { subtitle: string; whyUnavailable?: string }[]; highNorm: number[]; hiddenText: string }[];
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

/** TypeScript 4 lacks it. */
declare var DecompressionStream: { new (format: string): TransformStream<Uint8Array, Uint8Array> };
