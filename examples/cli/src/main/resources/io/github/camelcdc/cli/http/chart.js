// A small area chart. It spans the time for which there are points, which is between a minute and an hour.

function svg(tag, attributes, ...children) {
  const made = document.createElementNS('http://www.w3.org/2000/svg', tag);
  Object.entries(attributes).forEach(([name, value]) => made.setAttribute(name, value));
  made.append(...children);
  return made;
}

/** Points are [time, value]. The scale reaches at least `leastTop`, so that noise does not look like a peak. */
function chart(title, points, now, leastTop, format) {
  const minutes = Math.min(60, Math.max(1, Math.ceil((now - (points[0]?.[0] ?? now)) / 60_000)));
  const peak = Math.max(0, ...points.map(([, value]) => value));
  const x = time => Math.max(0, 100 - 100 * (now - time) / (minutes * 60_000)).toFixed(2);
  const y = value => (100 - 100 * value / Math.max(leastTop, peak)).toFixed(2);
  const line = points.map(([time, value]) => `${x(time)},${y(value)}`).join(' ');
  const area = points.length ? `${x(points[0][0])},100 ${line} ${x(points.at(-1)[0])},100` : '';
  const span = minutes === 60 ? 'last hour' : minutes === 1 ? 'last minute' : `last ${minutes} minutes`;
  const label = `${title} over the ${span}, with a peak of ${format(peak)}`;
  return [
    svg('svg', { viewBox: '0 0 100 100', preserveAspectRatio: 'none', role: 'img', 'aria-label': label },
      svg('polygon', { class: 'area', points: area }),
      svg('polyline', { class: 'line', points: line })),
    element('p', 'axis', element('span', '', span), element('span', '', `peak ${format(peak)}`)),
  ];
}
