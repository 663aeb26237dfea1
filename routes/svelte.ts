export { default } from "./components/route.ts";
