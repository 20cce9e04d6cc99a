// Which characters of a text to mark, as pairs of start and end.
const MOST_DIFF_CELLS = 4e6;
const UNSPACED = "\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Hangul}\\p{sc=Thai}\\p{sc=Lao}\\p{sc=Khmer}\\p{sc=Myanmar}";
const IN_WORD = `(?![${UNSPACED}])[\\p{L}\\p{M}\\p{N}]`;
const segmenter = Intl.Segmenter && new Intl.Segmenter(undefined, { granularity: "word" });

function wordsOf(text) {
  const pieces = segmenter
    ? Array.from(segmenter.segment(text), ({ segment, index }) => [segment, index])
    : Array.from(text.matchAll(/[\p{L}\p{M}\p{N}]+|./gsu), (match) => [match[0], match.index]);
  return pieces.filter(([word]) => word.trim());
}

// The words outside the text's longest common subsequence with the other.
function differences(text, other) {
  if (other === undefined || other === text) return [];
  const ours = wordsOf(text);
  const theirs = wordsOf(other).map(([word]) => word);
  const width = theirs.length + 1;
  if (ours.length * width > MOST_DIFF_CELLS) return [];
  const common = new Uint16Array((ours.length + 1) * width);
  for (let i = ours.length - 1; i >= 0; i--) {
    for (let j = theirs.length - 1; j >= 0; j--) {
      const at = i * width + j;
      common[at] = ours[i][0] === theirs[j] ? common[at + width + 1] + 1 : Math.max(common[at + width], common[at + 1]);
    }
  }
  let j = 0;
  return ours.flatMap(([word, start], i) => {
    while (j < theirs.length && word !== theirs[j] && common[i * width + j + 1] > common[(i + 1) * width + j]) j++;
    if (word !== theirs[j]) return [[start, start + word.length]];
    j++;
    return [];
  });
}

// A tokeniser may have put spaces into a phrase that the text lacks.
function phrasePattern(phrases, wholeWords) {
  const edge = (character, look) => (wholeWords && new RegExp(IN_WORD, "u").test(character) ? `(?${look}${IN_WORD})` : "");
  const patterns = phrases.filter((phrase) => phrase.trim()).map((phrase) => {
    const characters = [...phrase.trim()];
    const literal = phrase.trim().replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&").replace(/\s+/g, "\\s*");
    return edge(characters[0], "<!") + literal + edge(characters.at(-1), "!");
  });
  return patterns.length ? new RegExp(patterns.join("|"), wholeWords ? "gu" : "giu") : null;
}

const occurrences = (text, pattern) => (pattern ? Array.from(text.matchAll(pattern), (m) => [m.index, m.index + m[0].length]) : []);

// Python counts code points, and JavaScript halves of them.
function fromCodePoints(text, spans) {
  const characters = [...text];
  return spans.map((span) => span.map((end) => characters.slice(0, end).join("").length));
}

function withMarks(text, spans) {
  let done = 0;
  const pieces = [...spans].sort(([a], [b]) => a - b).flatMap(([start, end]) => {
    const from = Math.max(start, done);
    if (end <= from) return [];
    const before = text.slice(done, from);
    done = end;
    return [before, element("mark", "", text.slice(from, end))];
  });
  return [...pieces, text.slice(done)];
}
