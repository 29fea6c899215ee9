// The entry of the second bundle, which the kernel sends once a page.
export { logger, parse, View } from "vega";
export { compile } from "vega-lite";
