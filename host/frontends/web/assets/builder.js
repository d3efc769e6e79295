// The form that puts an order together from the commands of the player's objects.

import { byId, make, withCode } from "./dom.js";

/** @import { Command, Commands, Parameter, Subject } from "./api.js" */

const subjectField = byId("subject", HTMLSelectElement);
const commandField = byId("command", HTMLSelectElement);
const parameterFields = byId("parameters", HTMLElement);

/** @type {Commands} */
let offered = { subjects: [], commands: [] };

/** @type {() => Subject | undefined} */
const chosenSubject = () => offered.subjects.find((subject) => String(subject.id) === subjectField.value);

/** @type {() => Command | undefined} */
const chosenCommand = () => offered.commands[Number(commandField.value)];

/**
 * @param {Parameter} parameter
 * @returns {HTMLElement}
 */
function fieldFor(parameter) {
  const isChoice = parameter.choices.length > 0 && !parameter.list;
  const field = make(isChoice ? "select" : "input", "");
  if (isChoice) field.append(...["", ...parameter.choices].map((choice) => new Option(choice)));
  field.name = parameter.name;
  field.title = parameter.help;
  field.required = parameter.default === null && !parameter.list;
  if (field instanceof HTMLInputElement) field.placeholder = parameter.default ?? parameter.help;
  return make("label", "", parameter.name, field);
}

function showParameters() {
  const command = chosenCommand();
  const condition = command?.state ? ` Only while ${command.state}.` : "";
  byId("help", HTMLElement).replaceChildren(...withCode(command?.help ?? ""), condition);
  parameterFields.replaceChildren(...(command?.parameters ?? []).map(fieldFor));
}

function showCommands() {
  const indexes = chosenSubject()?.commands ?? [];
  commandField.replaceChildren(...indexes.map((index) => new Option(offered.commands[index]?.name, `${index}`)));
  showParameters();
}

/**
 * @param {Subject} subject
 * @param {Command} command
 * @returns {string}
 */
function orderLine(subject, command) {
  const typed = [...parameterFields.querySelectorAll("label > *")].map((field) =>
    field instanceof HTMLInputElement || field instanceof HTMLSelectElement ? field.value.trim() : "",
  );
  while (typed.at(-1) === "") typed.pop();
  const words = typed.map((value, index) => {
    const parameter = command.parameters[index];
    const word = value || (parameter?.default ?? "");
    return !parameter?.list && /^$|[\s,#]/.test(word) && !word.includes('"') ? `"${word}"` : word;
  });
  return [...(subject.address ? [`${subject.address}:`] : []), command.name, ...words].join(" ");
}

/** @param {Commands} commands */
export function offerCommands(commands) {
  offered = commands;
  /** @type {Map<string, HTMLOptGroupElement>} */
  const groups = new Map();
  for (const subject of commands.subjects) {
    const group = groups.get(subject.class) ?? make("optgroup", "");
    group.label = subject.class;
    group.append(new Option(subject.label, `${subject.id}`));
    groups.set(subject.class, group);
  }
  subjectField.replaceChildren(...groups.values());
  byId("helper", HTMLElement).hidden = commands.subjects.length === 0;
  showCommands();
}

/** @param {number} id of an object, which is ignored unless it takes orders */
export function chooseSubject(id) {
  if (!offered.subjects.some((subject) => subject.id === id)) return;
  subjectField.value = `${id}`;
  showCommands();
}

/** @param {(line: string) => void} addLine */
export function startBuilder(addLine) {
  subjectField.addEventListener("change", showCommands);
  commandField.addEventListener("change", showParameters);
  byId("builder", HTMLFormElement).addEventListener("submit", (event) => {
    event.preventDefault();
    const subject = chosenSubject();
    const command = chosenCommand();
    if (subject && command) addLine(orderLine(subject, command));
  });
}
