// How a person is named in a list, and the link to their page.
/** @import { Child } from "../lib/dom.js" */
/** @import { Details } from "../lib/types.js" */
import { h } from "../lib/dom.js";
import { t } from "../lib/words.js";

/** @param {Partial<Details>} person */
export const nameOf = (person) => person.name ?? person.email ?? person.phone ?? person.account ?? person.cpf ?? t("person.erased");

/** Those that are not already the name. @param {Partial<Details>} person */
export const contactsOf = (person) => [person.email, person.phone].filter((contact) => contact && contact !== nameOf(person)).join(" · ");

/** @param {string} cpf */
export const cpfText = (cpf) => cpf.replace(/^(\d{3})(\d{3})(\d{3})(\d\d)$/, "$1.$2.$3-$4");

/** @param {"record" | "hold"} kind @param {string} id */
export const personUrl = (kind, id) => `#/people/${kind}/${id}`;

/** @param {"record" | "hold"} kind @param {string} id @param {Child} name */
export const personLink = (kind, id, name) => h("a", { class: "person", href: personUrl(kind, id) }, name);
