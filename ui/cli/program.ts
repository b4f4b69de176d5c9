import { Command } from "commander";
import { distance } from "fastest-levenshtein";
import { DossierError, frontEnd } from "../../graph/index.ts";
import manifest from "../../package.json" with { type: "json" };
import type { Flags } from "../shared/invocation.ts";
import { loadApprovedEnvironment } from "./approved-environment.ts";
import { COMMANDS, type CommandDefinition, DEFAULT_COMMAND } from "./command-registry.ts";
import { addFlags } from "./flags.ts";

const sortCharacters = (text: string): string => [...text].sort().join("");

/** Throws if `args` resemble a command, so that `dossier resme 3f2a` does not research "resme 3f2a". */
function rejectMistypedCommand(args: string[], commandNames: string[]): void {
  const [word = "", ...remainingArgs] = args;
  if (!/^[a-z]+$/i.test(word) || remainingArgs.length > 1) return;
  if (!/^([\da-f]*|up|down|.*\s.*)$/.test(remainingArgs[0] ?? "")) return;
  const suggestion = commandNames.find(
    (name) =>
      distance(word.toLowerCase(), name) <= (name.length > 4 ? 2 : 1) || sortCharacters(word) === sortCharacters(name),
  );
  if (suggestion)
    throw new DossierError(
      "usage",
      `"${word}" is not a command. Did you mean \`dossier ${suggestion}\`?`,
      "To research it, ask a whole question.",
    );
}

export function buildProgram(setExitCode: (exitCode: number) => void): Command {
  const program = new Command("dossier")
    .description("Researches a question on your own model and writes a report whose citations are checked.")
    .version(manifest.version, "-v, --version")
    .enablePositionalOptions()
    .exitOverride()
    .configureOutput({ outputError: (text, write) => write(`${frontEnd.toSingleLine(text)}\n`) });

  function configureCommand(command: Command, { flagNames, settingNames, loadHandler }: CommandDefinition): void {
    addFlags(command, flagNames).action(async () => {
      const { args } = command;
      if (command === program)
        rejectMistypedCommand(args, [...program.commands.map((subcommand) => subcommand.name()), "help"]);
      // A flag may precede its command.
      const flags: Flags = { ...program.opts(), ...command.opts() };
      const [handler, environment] = await Promise.all([loadHandler(), loadApprovedEnvironment(flags, settingNames)]);
      setExitCode(await handler({ subject: args.length > 0 ? args.join(" ") : undefined, flags, ...environment }));
    });
  }

  configureCommand(program.argument(DEFAULT_COMMAND.usage, DEFAULT_COMMAND.description), DEFAULT_COMMAND);
  for (const definition of COMMANDS)
    configureCommand(program.command(definition.usage).description(definition.description), definition);
  return program.helpCommand(true);
}
