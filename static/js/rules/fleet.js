// A fleet as it is typed, and as a count for each length. The server has the last word on both.
const MOST_BOATS = 15;
const TIMES = /\s*[x×*\u0445]\s*/g;
const BETWEEN = /(?:[\s,;+&/.()[\]、،\-\u2013]|\band\b)+/;
const FRACTION = /(?:^|[^\d.])\d+\.\d+(?!\.?\d)|^(?=.*\d \d)[^,]*\d,5\b[^,]*$/;
const ARABIC_DIGIT = /[\u0660-\u0669\u06f0-\u06f9]/g;

const plain = (typed) => typed.normalize("NFKC").toLowerCase().replace(ARABIC_DIGIT, (digit) => digit.charCodeAt(0) % 16);

/** The counts, shortest boats first, or null if the counters cannot show what is typed. */
export function countsOf(typed, longest) {
  const text = plain(typed).replace(TIMES, "x");
  const words = text.split(BETWEEN).filter(Boolean);
  if (!words.length || FRACTION.test(text)) return null;
  const counts = Array(longest).fill(0);
  for (const word of words) {
    const [, count = 1, length] = word.match(/^(?:(\d+)x)?(\d+)$/) ?? [];
    if (!(length - 1 in counts)) return null;
    counts[length - 1] += Number(count);
  }
  return counts;
}

/** The lengths, longest first, or nothing if the counters hold no fleet. */
export function typedFleet(texts) {
  const counts = texts.map((text) => (/^\s*\d*\s*$/.test(plain(text)) ? Number(plain(text)) : Infinity));
  if (counts.reduce((sum, count) => sum + count) > MOST_BOATS) return "";
  return counts.flatMap((count, index) => Array(count).fill(index + 1)).reverse().join(" ");
}
