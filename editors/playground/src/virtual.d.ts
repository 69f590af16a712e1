declare module "virtual:examples" {
  const examples: import("./protocol.ts").Example[];
  export default examples;
}
