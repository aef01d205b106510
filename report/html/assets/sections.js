// The sections of the overview that have no file of their own.

function statisticsCards() {
  const {summary, cache} = data, {footprint} = summary;
  return [
    tileCard([
      ["Instructions", count(summary.instructions), plural(summary.basic_blocks, "basic block")],
      ["Accesses", count(summary.accesses), `by ${plural(summary.threads, "thread")}`],
      ["Reads", count(summary.reads), `${bytes(summary.bytes_read)} moved`],
      ["Writes", count(summary.writes), `${bytes(summary.bytes_written)} moved`],
      ["Footprint", bytes(footprint.total), `${bytes(footprint.read)} read, ${bytes(footprint.written)} written`],
      ["Only read", bytes(footprint.read_only), `by ${plural(summary.read_only_reads, "read")}`],
      ["Stall time", percent(ratio(cache.stall, cache.cycles)), `of an estimated ${plural(cache.cycles, "cycle")}`],
    ]),
    traceCount > 1 && tableCard(`The ${count(traceCount)} traces that are added up`, summary, "traces", [
      textColumn("Trace", "trace"), textColumn("Program", "program"), {heading: "Rank", key: "rank", show: count},
      countColumn("Instructions", "instructions"), ...accessColumns,
      {...bytesColumn("Footprint"), value: (row) => row.footprint.total},
      {...textColumn("State"), value: (row) => (row.complete ? row.partial ? "partial" : "" : "incomplete")}]),
  ];
}

// It follows the heat map's zoom into time.
function workingSetPlot() {
  const bins = data.timeline.bins.slice(...heatWindow().columns);
  const steps = (key) => bins.flatMap((bin) => [[bin.start, bin[key]], [bin.start + bin.accesses, bin[key]]]);
  const least = Math.max(Math.min(...bins.map((bin) => bin.working_set)), 1);
  return {
    x: timeAxis(bins[0].start, bins.at(-1).start + bins.at(-1).accesses), marks: phaseMarks(),
    xTitle: `Time, in accesses${traceCount > 1 ? ` of all ${traceCount} traces` : ""}`,
    y: logAxis(2 ** Math.floor(Math.log2(least)), 2 ** Math.ceil(Math.log2(bins.at(-1).footprint)), 2, bytes),
    series: [{colour: "cold", points: steps("footprint")}, {colour: "blue", points: steps("working_set")}],
    stops: bins.map((bin) => [bin.start + bin.accesses / 2, `${bytes(bin.working_set)} within ${plural(bin.accesses, "access")} ` +
                              `from access ${count(bin.start)}; ${bytes(bin.footprint)} so far`]),
  };
}

function timeCards() {
  const {timeline} = data;
  const title = `Working set${traceCount > 1 ? `, summed over ${traceCount} traces that are stretched to one length` : ""}`;
  const chart = lineChart(title, 190, workingSetPlot, labelWidth);
  whenChanged(["columns"], () => drawChart(chart));
  return [
    heatCards(),
    card(title, chart.readout, chart.host, legend([
      {name: "touched so far", colour: "cold"},
      {name: `touched within ${plural(timeline.bins[0].accesses, "access")}`, colour: "blue"}])),
    (phaseMarks().length > 0 || timeline.phases.length > 1) && tableCard("Phases", timeline, "phases", [
      textColumn("Phase", "name"), countColumn("Entries", "entries"), ...accessColumns,
      bytesColumn("Working set", "working_set"), bytesColumn("First touched", "first_touched")]),
  ];
}

function missRatioCard() {
  const curve = data.reuse.miss_ratio_curve;
  const least = 10 ** Math.floor(Math.log10(Math.min(curve.at(-1).miss_ratio, 0.1)));
  const chart = lineChart("Miss-ratio curve", 240, () => ({
    x: logAxis(curve[0].size, curve.at(-1).size, 2, bytes), xTitle: "Size of the cache",
    y: logAxis(least, 1, 10, (fraction) => `${Number((100 * fraction).toPrecision(3))}%`),
    series: [{colour: "blue", points: curve.map((point) => [point.size, point.miss_ratio])}],
    marks: data.cache.levels.map((level) => [level.size, level.name]),
    stops: curve.map((point) => [point.size, `${bytes(point.size)}: ${plural(point.misses, "miss")}, ${percent(point.miss_ratio)}`]),
  }));
  return card("Miss-ratio curve", chart.readout, chart.host, note("The misses of a fully associative LRU cache."));
}

function distanceCard() {
  const {reuse_distance: reuse, access_distance: access} = data.reuse;
  const series = [["distinct lines between", "blue", reuse], ["accesses apart", "orange", access]]
    .map(([name, colour, rows]) => ({name, colour, points: rows.map((row) => [row.max, row.cumulative])}));
  const within = (rows, distance) => percent(rows.findLast((row) => row.max <= distance)?.cumulative ?? 0);
  const distances = [...new Set([...reuse, ...access].map((row) => row.max))].sort((a, b) => a - b);
  const chart = lineChart("Reuse and access distances", 240, () => ({
    x: logAxis(1, distances.at(-1), 10, rough), xTitle: "Distance", y: linearAxis(0, 1, percent, 0), series,
    stops: distances.map((distance) => [distance, `${within(reuse, distance)} of reuses are within ` +
                                        `${plural(distance, "line")}, ${within(access, distance)} within ${plural(distance, "access")}`]),
  }));
  return card("Distance between two uses of a cache line", chart.readout, chart.host, legend(series));
}

function cacheCards() {
  const origins = {host: "The caches of the host that made this page", typical: "Typical caches", given: "The caches that were asked for"};
  const policyOf = (row) => (row.policy === "random" ? `random, seed ${data.cache.seed}` : row.policy ?? "lru");
  return [
    card(origins[data.cache.hierarchy], table(data.cache.levels, [
      textColumn("Level", "name"), bytesColumn("Size", "size"), {heading: "Ways", key: "ways", show: count},
      bytesColumn("Line", "line_size"), {...textColumn("Policy"), value: policyOf},
      {...textColumn("One for"), value: (row) => (row.private ? "each thread" : "all threads")},
      countColumn("Accesses", "accesses"), countColumn("Misses", "misses"),
      {heading: "Miss ratio", key: "miss_ratio", show: percent}, causeColumn, stallColumn,
      countColumn("Write-backs", "writebacks")]), legend(MISS_CLASSES.map((name) => ({colour: name, name: `${name} misses`})))),
    data.reuse.reuse_distance.length > 0 && element("div.columns", {}, missRatioCard(), distanceCard()),
  ];
}

function codeCards() {
  return [
    tableCard("Lines", data.sites, "sites", lineColumns),
    tableCard("Functions", data.sites, "functions", [functionColumn, placeColumn, ...accessColumns, bytesColumn("Bytes", "bytes")]),
    tableCard("Untraced operations, whose accesses are missing", data.sites, "untraced",
              [placeColumn, functionColumn, textColumn("Reason", "reason"), countColumn("Executions", "executions")]),
  ];
}

// Each is [name, cards].
function overviewSections() {
  const always = [["Changes", changeCards()], ["Statistics", statisticsCards()]];
  const sections = !data.summary.accesses ? [...always, ["Code", codeCards()]] : [
    ["Findings", findingCards()], ...always, ["Time", timeCards()], ["Calls", callCards()], ["Caches", cacheCards()],
    ["Code", codeCards()], ["Objects", [tableCard("", data.objects, "objects", objectColumns)]],
    ["Sharing", sharingCards()], ["Source", sourceCards()]];
  return sections.filter(([, cards]) => cards.some(Boolean));
}

