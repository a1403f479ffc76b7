// Asks for the sync's overview once a second, and shows it. Overview.java writes that JSON.

const POLL_MILLIS = 1000;
const TIMEOUT_MILLIS = 5000;
const NOTABLE_LAG_MILLIS = 5000;
// The thresholds of the alert rules.
const HIGH_LAG_MILLIS = 5 * 60_000;
const LOW_HEADROOM_MILLIS = 12 * 3_600_000;
const OLD_VERIFICATION_MILLIS = 24 * 3_600_000;
// The status gives an unlimited headroom as the largest long.
const UNLIMITED = 9e18;

const rowsDiffer = found => Boolean(found) && found.missing + found.extra + found.different > found.repaired;
// A table that could not be compared in full, or a target that was behind, proves nothing either way.
const isUnequal = found => rowsDiffer(found) || (Boolean(found) && !found.equal && !found.behind && !found.notCompared);

/** The tone, headline and explanation for the most urgent thing that is true. */
function verdictOf(sync) {
  const lag = duration(sync.lagMillis);
  if (sync.stale) return ['bad', 'Not responding', `The sync last reported ${duration(sync.time - sync.takenAt)} ago. Read its log.`];
  if (sync.starting) return ['busy', 'Starting', 'The sync is connecting to its source and its target.'];
  if (sync.stuck.count) return ['bad', 'Stuck on an event', `An event cannot be written, and later changes wait behind it. The copy is ${lag} behind.`];
  if (sync.phase === 'RECONNECTING') return ['warn', 'Connecting', 'The sync is waiting for a server, and goes on by itself once it is there.'];
  if (!sync.ready) return ['bad', 'Not ready', `The sync cannot go on, and keeps trying. The copy is ${lag} behind.`];
  if (sync.copy.count) return ['busy', 'Copying tables', copyInWords(sync)];
  if (sync.behind.count) return ['warn', `${count(sync.behind.count, 'table')} may differ`, 'The other tables follow the source.'];
  if (sync.phase === 'SNAPSHOT') return ['busy', 'Copying rows', 'Changes keep flowing meanwhile.'];
  if (isUnequal(sync.verification)) return ['bad', 'The copy differs', 'The sync is running, but the last verification found differences.'];
  if (sync.lagMillis >= NOTABLE_LAG_MILLIS) {
    return [sync.lagMillis > HIGH_LAG_MILLIS ? 'warn' : 'busy', `${lag} behind`, 'The sync is working through a backlog of changes.'];
  }
  return ['good', 'Up to date', 'The tables are copied, and changes reach the target as they happen.'];
}

function copyInWords({ copy, rowsPerSecond }) {
  const timeLeft = rowsPerSecond > 0 && copy.rowsLeft > 0
    ? ` About ${duration(1000 * Math.ceil(copy.rowsLeft / rowsPerSecond))} left for the tables that have begun.` : '';
  return `${number(copy.done)} of ${count(copy.done + copy.count, 'table')} done, ${count(copy.rows, 'row')} so far.${timeLeft}`;
}

function showVerdict([tone, headline, explanation], name) {
  setTone('verdict', tone);
  fill('headline', headline);
  fill('explanation', explanation);
  document.title = `${headline} · ${name ?? 'mysql-cdc'}`;
}

function showTodo(sync) {
  const steps = [
    !sync.ready && sync.lastError && element('p', 'error', sentence(sync.lastError)),
    sync.stuck.count > 0 && [
      paragraph('Fix the cause, and the sync goes on by itself. Or skip the event, which leaves its table in need of repair:'),
      items(sync.stuck, event => [
        paragraph(element('strong', '', `${event.operation}${event.table ? ` of ${event.table}` : ''}`), event.key && ` with the key ${event.key}`),
        command(event.command),
      ]),
    ],
    sync.behind.count > 0 && [
      items(sync.behind, ([table, cause]) => paragraph(element('strong', '', table), `: ${sentence(cause)}`)),
      paragraph('A rebuild ends by itself. If a table stays listed after a skip, fix the cause and run:'),
      command(sync.repairCommand),
    ],
  ].filter(Boolean).flat();
  byId('todo').hidden = steps.length === 0;
  setTone('todo', sync.ready ? 'warn' : 'bad');
  fill('todo-body', steps);
}

function showFigures(sync) {
  fill('lag', sync.starting ? '–' : duration(sync.lagMillis));
  fill('rate', sync.starting ? '–' : rate(sync.rowsPerSecond));
  const lags = [...sync.history, [sync.takenAt, sync.lagMillis]].map(([time, lag]) => [time, lag]);
  fill('lag-chart', chart('Replication lag', lags, sync.time, NOTABLE_LAG_MILLIS, duration));
  fill('rate-chart', chart('Rows per second', sync.history.map(([time, , rows]) => [time, rows]), sync.time, 10, rate));
}

function headroomOf(millis) {
  if (millis < 0) return [null, 'Unknown', 'The source has not said how long it keeps its binlog.'];
  if (millis > UNLIMITED) return [null, 'Unlimited', 'The source purges no binlog by age.'];
  if (millis < LOW_HEADROOM_MILLIS) return ['bad', duration(millis), 'Raise the binlog retention on the source. If the binlog is purged, the tables must be copied again.'];
  return [null, duration(millis), 'The sync may stay stopped for this long before the source purges the binlog that it needs.'];
}

function showHeadroom(sync) {
  const [tone, figure, meaning] = headroomOf(sync.binlogHeadroomMillis);
  setTone('headroom', tone);
  fill('headroom-body', element('p', 'figure', figure), quiet(meaning));
}

function bar(table) {
  const indexing = table.indexes > 0;
  // The total is only the server's estimate, so unfinished work never shows 100%.
  const percent = Math.min(99, Math.floor(100 * (indexing ? table.indexesBuilt / table.indexes : table.rows / Math.max(1, table.estimatedRows))));
  const words = indexing ? `building indexes, ${table.indexesBuilt} of ${table.indexes}`
    : table.rows > 0 ? `${count(table.rows, 'row')} · ${percent}%` : 'waiting';
  const progress = Object.assign(element('progress'), { max: 100, value: percent, ariaLabel: table.name });
  const made = element('li', '', element('p', 'bar-text', element('bdi', '', table.name), element('span', 'quiet', words)), progress);
  made.dataset.tone = indexing ? 'good' : 'busy';
  return made;
}

function showCopy({ copy }) {
  const rest = copy.count - copy.items.length;
  byId('copy').hidden = copy.count === 0;
  fill('bars', copy.items.map(bar));
  fill('more-bars', rest > 0 && `And ${count(rest, 'more table')}.`);
}

function verificationOf({ verification: found, time, starting, copy, behind, stuck, verifyCommand, repairCommand }) {
  if (starting) return [null, quiet('Read once the sync has started.')];
  if (!found && copy.count) return [null, quiet('None yet. Verify once the tables are copied.')];
  if (!found) return [null, answer('Not verified yet'), paragraph('To compare every row while the sync runs:'), command(verifyCommand)];
  const scope = paragraph(`${count(found.rows, 'row')} compared in ${count(found.tables, 'table')}.`,
    found.repaired > 0 && ` ${count(found.repaired, 'row')} repaired.`,
    found.notCompared > 0 && ` ${count(found.notCompared, 'table')} could not be compared in full.`,
    found.leftOut > 0 && ` It left out ${count(found.leftOut, 'table')}.`,
    found.behind && ' The target was behind the source.');
  if (rowsDiffer(found)) {
    const differences = `${number(found.missing)} missing, ${number(found.extra)} extra, ${number(found.different)} different`;
    return ['bad', answer(`Not equal: ${differences}`), scope, paragraph('To write those rows:'), command(repairCommand)];
  }
  if (found.equal && (stuck.count || behind.count || copy.count)) {
    return ['warn', answer('Was equal'), scope, paragraph('Some tables are incomplete or may differ at present.')];
  }
  if (found.equal && !found.leftOut) {
    return time - found.time < OLD_VERIFICATION_MILLIS ? ['good', answer('Equal'), scope]
      : [null, answer('Was equal'), scope, paragraph('To compare again:'), command(verifyCommand)];
  }
  const result = found.equal ? 'Equal in part' : isUnequal(found) ? 'Not equal' : 'Incomplete';
  return [isUnequal(found) ? 'bad' : 'warn', answer(result), scope, paragraph('To compare again, and see the details:'), command(verifyCommand)];
}

function lossesOf({ losses, phase }) {
  if (!losses) return [null, quiet(phase === 'STREAMING' ? 'Looking for losses…' : 'Losses are looked for once the tables are copied.')];
  if (losses.failure) return ['warn', answer('Losses unknown'), paragraph(sentence(losses.failure))];
  if (!losses.count) {
    return ['good', answer('No loss found'), paragraph('The definitions show nothing that would block a cut-over. It also checks the rows, and needs a read-only source.')];
  }
  return ['warn',
    answer(`${number(losses.count)} ${losses.count === 1 ? 'loss' : 'losses'} would block it`),
    items(losses, loss => [
      paragraph(element('span', 'tag', loss.kind), sentence(loss.reason)),
      ...loss.statements.map(statement => command(`${statement};`)),
    ]),
    paragraph('Fix that, or accept it when you cut over:'),
    command(losses.acceptCommand)];
}

function showFinding(id, [tone, ...children], age) {
  setTone(id, tone);
  fill(`${id}-body`, children);
  fill(`${id}-age`, age);
}

function showTotals(sync) {
  const totals = {
    'Rows copied': sync.counts.READ, Inserts: sync.counts.INSERT, Updates: sync.counts.UPDATE, Deletes: sync.counts.DELETE,
    Skipped: sync.skipped, Adjusted: sync.adjusted, Retries: sync.retries, Reconnects: sync.reconnects,
  };
  fill('totals', Object.entries(totals).map(([name, total]) => element('div', '', element('dt', '', name), element('dd', '', number(total ?? 0)))));
  fill('past-error', sync.ready && sync.lastError && quiet(`Last error, which has passed: ${sentence(sync.lastError)}`));
  fill('position', sync.position && `Binlog position ${sync.position}`);
}

function show(sync) {
  fill('name', sync.name);
  fill('route', `${sync.selection} from ${sync.source} to ${sync.target}`);
  fill('phase', sync.phase);
  showVerdict(verdictOf(sync), sync.name);
  showTodo(sync);
  showFigures(sync);
  showHeadroom(sync);
  showCopy(sync);
  showFinding('verification', verificationOf(sync), sync.verification && ago(sync.time - sync.verification.time));
  showFinding('losses', lossesOf(sync), sync.losses && `checked ${ago(sync.time - sync.losses.time)}`);
  showTotals(sync);
  byId('details').hidden = false;
}

let lastContact = null;

function showLost() {
  const since = lastContact ? `What you see is from ${lastContact.at.toLocaleString()}. ` : '';
  showVerdict(['bad', 'Lost contact with the sync', `It has stopped, or cannot be reached. ${since}This page keeps trying.`], lastContact?.name);
}

async function fetchOverview() {
  try {
    const response = await fetch('status?view=page', { signal: AbortSignal.timeout(TIMEOUT_MILLIS) });
    return response.ok ? await response.json() : null;
  } catch {
    return null;
  }
}

async function poll() {
  const sync = await fetchOverview();
  setTimeout(poll, POLL_MILLIS);
  document.body.classList.toggle('lost', !sync);
  byId('phase').hidden = !sync || sync.starting;
  if (sync) {
    lastContact = { at: new Date(), name: sync.name };
    show(sync);
  } else {
    showLost();
  }
}

poll();
