// Press every Run button of the open page. Gives each ladder before and after, and the status.
async () => {
  const rows = (cell) => [...cell.querySelectorAll("tbody tr")].map((row) => row.textContent);

  const ladders = [];
  for (const bar of document.querySelectorAll(".live")) {
    const [cell, status] = [bar.closest(".cell"), bar.querySelector("[role=status]")];
    const printed = rows(cell);
    cell.querySelector("table.ladder").remove();
    bar.querySelector(".run").click();
    for (let waited = 0; status.textContent.endsWith("…"); waited += 10) {
      if (waited > 90_000) throw new Error(`stuck at ${status.textContent}`);
      await new Promise((done) => setTimeout(done, 10));
    }
    ladders.push([printed, rows(cell), status.textContent]);
  }
  return ladders;
};
