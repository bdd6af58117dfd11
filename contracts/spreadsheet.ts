/** How a text begins that a spreadsheet would compute, or run, if it were typed into a cell. */
export const formulaStart = /^([\t\r]|\s*[=+\-@＝＋－＠])/;
