import { wordsOfName } from "../../text/names.ts";
import { declared, isDependency, isForeignModule } from "../claims/relevance.ts";
import { versionsOf } from "../names.ts";
import type { Rule } from "./rule.ts";

const VENDOR =
  /^(?:AWS|AZURE|GOOGLE|GCP|GCS|OPENAI|ANTHROPIC|DOCKER|KUBE\w*|OTEL|NPM|PIP|HF|SENTRY|DJANGO|RAILS|BUNDLE|GRADLE|MAVEN|ANDROID|CUDA|TF)_/;

export const foreignName: Rule = {
  name: "another-project",
  outcome: "suppressed",
  async why({ codebase, claim: { reference } }) {
    if (reference.kind !== "symbol") return null;
    const { module, owner, text } = reference;
    if (module && (await isForeignModule(codebase, module))) return `the page imports it from ${module}`;
    const [first = ""] = owner ? (/^\w+/.exec(text) ?? []) : [];
    return first && (await isDependency(codebase, first)) ? `it belongs to the dependency ${first}` : null;
  },
};

/** The project stopped reading a variable or defining a name, and a library that it uses is named like it. */
export const suppliedByDependency: Rule = {
  name: "supplied-by-dependency",
  outcome: "possible",
  async why({ codebase, drift: { kind, name, lost, successor } }) {
    if (!lost || (successor && kind !== "env") || kind === "deprecated") return null;
    const { names, timeline } = codebase;
    const wordsIn = (text: string) => text.toLowerCase().split(/[^a-z0-9]+/);
    const own = [...(await declared(codebase, "package"))].flatMap(wordsIn);
    const isTelling = (word: string) => word.length > 2 && !own.includes(word);
    if (kind === "env") {
      const { now } = versionsOf(lost.edit);
      const libraries = [
        ...(now ? (await names.offersOf(now)).imports : []),
        ...(await declared(codebase, "dependency")),
      ];
      const [prefix = ""] = wordsOfName(name);
      const library =
        isTelling(prefix) && libraries.find((one) => !one.startsWith(".") && wordsIn(one).includes(prefix));
      if (VENDOR.test(name) && isTelling(prefix)) return "it is named for a service whose own library may read it";
      return library ? `${library} may read it` : null;
    }
    if (/\.d\.ts$|\.pyi$/.test(lost.edit.path) && lost.offer.owner)
      return "only its declared type went, and a library may declare it now";
    const { subject } = await codebase.history.objects.commit(lost.edit.commit);
    const home = [...wordsIn(subject), ...wordsIn(lost.edit.path.replace(/\.\w+$/, "")), ...wordsOfName(name)].filter(
      isTelling,
    );
    for (const edit of timeline
      .editsIn(lost.edit.commit)
      .filter(({ path }) => /(?:package\.json|\.toml|go\.mod)$/.test(path))) {
      const dependenciesIn = async (file: typeof old) =>
        file
          ? (await names.offersOf(file)).offers
              .filter((offer) => offer.kind === "dependency")
              .map((offer) => offer.name)
          : [];
      const { old, now } = versionsOf(edit);
      const had = await dependenciesIn(old);
      const added =
        old &&
        (await dependenciesIn(now)).find((one) => !had.includes(one) && home.includes(wordsIn(one).at(-1) ?? ""));
      if (added && (await isDependency(codebase, added)))
        return `the same commit added the dependency ${added}, which may supply it`;
    }
    return null;
  },
};
