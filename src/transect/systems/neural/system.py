"""A model as a system. Its files are data: code that comes with them is never run."""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

from transect.errors import MissingExtraError, TransectError
from transect.language.hub import fingerprint, local_folder, model_folder
from transect.language.sentences import join_sentences, split_sentences
from transect.parallel import batched
from transect.remote.secrets import Redactor
from transect.systems.base import Job
from transect.systems.neural.languages import ModelCard, Steering, steer
from transect.systems.options import SystemOptions
from transect.systems.results import Batch, Failure
from transect.systems.translator import Translator

if TYPE_CHECKING:
    from transect.systems.neural.decoders import Decoder

_LIBRARIES = ("ctranslate2", "sentencepiece", "torch", "transformers")
_MODEL_FILES = ("*.json", "*.model", "*.spm", "merges.txt", "vocab.txt", "*.safetensors")
_PYTORCH_WEIGHTS = "pytorch_model*.bin"
_SEARCH = {"num_beams": 1, "length_penalty": 1, "repetition_penalty": 1, "no_repeat_ngram_size": 0}
_BATCH_SIZE = 32
_BATCH_TOKENS = 2048
_LONGEST_INPUT = 4096
_SEGMENTS_SORTED_TOGETHER = 1024


class ModelSystem(Translator):
    def __init__(self, name: str, options: SystemOptions, model: str) -> None:
        super().__init__(name, options)
        if not all(map(find_spec, _LIBRARIES)):
            raise MissingExtraError("model:", "neural")
        self._model = model
        local = local_folder(model)
        self._is_local = local is not None
        self._label = local.resolve().name if local else model

    @property
    def description(self) -> str:
        revision = "" if self._is_local else f" ({self._folder.name[:7]})"
        prompt = Redactor().message(str(self._steering.prompt))
        asked = f", input “{prompt}”" if prompt != "{text}" else ""
        unit = "whole segments" if self.options.whole_segments else "sentence by sentence"
        return f"model {self._label}{revision}, beam {self._search['num_beams']}, {unit}{asked}"

    def configuration(self, documents: Sequence[str] | None) -> object:
        steering = self._steering
        asked = [str(steering.prompt), steering.source_code, steering.first_token]
        whole = ["model", self._fingerprint, asked, self._search, self.options.max_tokens]
        return whole if self.options.whole_segments else [*whole, ["split", self._source_language]]

    def check(self, segments: int) -> None:
        _ = self._steering

    def run(self, job: Job) -> None:
        from transect.systems.neural.decoders import open_decoder

        if self._steering.source_code:
            self._tokenizer.src_lang = self._steering.source_code
        with self._loading():
            decoder = open_decoder(
                self._folder,
                self._fingerprint,
                self._tokenizer,
                self._steering.first_token,
                self._search,
            )
        for positions in batched(job.pending, _SEGMENTS_SORTED_TOGETHER):
            self._run_group(job, positions, decoder)

    def _run_group(self, job: Job, positions: list[int], decoder: "Decoder") -> None:
        """Translate each distinct sentence once, and deliver a segment when all of its are done."""
        waiting = {at: self._sentences(job.sources[at]) for at in positions}
        sentences = list(dict.fromkeys(text for texts in waiting.values() for text in texts))
        outputs: dict[str, str] = {}
        faults: dict[str, str] = {}
        for translated, failed in self._translate(sentences, decoder):
            outputs |= translated
            faults |= failed
            done, failures = {}, []
            for at, texts in list(waiting.items()):
                if lost := [faults[text] for text in texts if text in faults]:
                    failures.append(Failure(at, "cut off", lost[0]))
                elif all(text in outputs for text in texts):
                    done[at] = join_sentences(outputs[text] for text in texts)
                else:
                    continue
                del waiting[at]
            if done or failures:
                job.deliver(Batch(done, failures))

    def _sentences(self, segment: str) -> list[str]:
        """Most models were trained on sentences, and stop after a paragraph's first few."""
        if self.options.whole_segments:
            return [segment] if segment.strip() else []
        return split_sentences(segment, self._source_language)

    def _translate(
        self, texts: list[str], decoder: "Decoder"
    ) -> Iterator[tuple[dict[str, str], dict[str, str]]]:
        """For each batch, its outputs and its faults, by text."""
        tokenizer, limit, prompt = self._tokenizer, self._limit, self._steering.prompt
        tokens = [tokenizer(prompt.fill(text), verbose=False).input_ids for text in texts]
        too_long = {
            text: f"the source has {len(ids):,} tokens; the model takes {limit:,}"
            for text, ids in zip(texts, tokens, strict=True)
            if len(ids) > limit
        }
        yield {}, too_long
        for batch in self._batches({at: len(t) for at, t in enumerate(tokens) if len(t) <= limit}):
            # An output many times as long as its source is a loop, which would run to the limit.
            longest = min(self.options.max_tokens or 4 * len(tokens[batch[-1]]) + 32, limit - 2)
            decoded = decoder.decode([tokens[at] for at in batch], longest)
            outputs = {
                texts[at]: tokenizer.decode(ids, skip_special_tokens=True).strip()
                for at, ids in zip(batch, decoded, strict=True)
                if ids is not None
            }
            detail = f"the output had not ended after {longest:,} tokens"
            yield outputs, {texts[at]: detail for at in batch if texts[at] not in outputs}

    def _batches(self, lengths: dict[int, int]) -> Iterator[list[int]]:
        """Segments of like length go together, which spares padding."""
        size = self.options.batch_size
        batch: list[int] = []
        for at in sorted(lengths, key=lengths.__getitem__):
            is_full = len(batch) == _BATCH_SIZE or len(batch) * lengths[at] > _BATCH_TOKENS
            if len(batch) == size if size else is_full:
                yield batch
                batch = []
            batch.append(at)
        if batch:
            yield batch

    @contextmanager
    def _loading(self) -> Iterator[None]:
        """The libraries have many kinds of error for a missing or broken model, and much to say."""
        from transformers.utils import logging

        verbosity, had_bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
        logging.set_verbosity_error()
        logging.disable_progress_bar()
        try:
            with warnings.catch_warnings(action="ignore"):
                yield
        except Exception as error:
            cause = Redactor().message(str(error).strip().partition("\n")[0])
            if "trust_remote_code" in str(error):
                cause = "it needs its own Python code, which Transect never runs. Use cmd: for it."
            raise TransectError(f"model {self._model} cannot be loaded: {cause}") from None
        finally:
            logging.set_verbosity(verbosity)
            if had_bars:
                logging.enable_progress_bar()

    @cached_property
    def _folder(self) -> Path:
        folder = model_folder(self._model, _MODEL_FILES)
        has_weights = any(folder.glob("*.safetensors"))
        return folder if has_weights else model_folder(self._model, [_PYTORCH_WEIGHTS])

    @cached_property
    def _fingerprint(self) -> str:
        patterns = (*_MODEL_FILES, _PYTORCH_WEIGHTS)
        return fingerprint(file for pattern in patterns for file in self._folder.glob(pattern))

    @cached_property
    def _config(self) -> Any:
        from transformers import AutoConfig

        folder = self._folder
        with self._loading():
            config = AutoConfig.from_pretrained(folder, trust_remote_code=False)
        if not config.is_encoder_decoder:
            raise TransectError(
                f"model {self._model} is not a sequence-to-sequence model.\n"
                "Serve a chat model with a program such as Ollama or vLLM, and use chat:URL#MODEL."
            )
        return config

    @cached_property
    def _tokenizer(self) -> Any:
        from transformers import AutoTokenizer

        folder = self._folder
        # Given no files, Transformers makes a tokeniser that knows no word.
        if not any(any(folder.glob(p)) for p in ("tokenizer*.json", "vocab.*", "*.model", "*.spm")):
            raise TransectError(
                f"model {self._model} has no tokeniser. Save it in the same folder."
            )
        with self._loading():
            return AutoTokenizer.from_pretrained(folder, trust_remote_code=False)

    @property
    def _source_language(self) -> str | None:
        languages = self.options.languages
        return languages[0] if languages else getattr(self._tokenizer, "source_lang", None)

    @property
    def _limit(self) -> int:
        positions = getattr(self._config, "max_position_embeddings", None)
        return int(positions or min(self._tokenizer.model_max_length, _LONGEST_INPUT))

    @cached_property
    def _tasks(self) -> dict[str, dict[str, Any]]:
        return getattr(self._config, "task_specific_params", None) or {}

    @cached_property
    def _steering(self) -> Steering:
        family, tokenizer = self._config.model_type, self._tokenizer
        # M2M-100 keeps its language tokens apart from its vocabulary.
        tokens = [*tokenizer.get_vocab(), *getattr(tokenizer, "lang_token_to_id", ())]
        prefixes = {name: task.get("prefix", "") for name, task in self._tasks.items()}
        own = getattr(tokenizer, "source_lang", None), getattr(tokenizer, "target_lang", None)
        return steer(ModelCard(self._label, family, tokens, prefixes, own), self.options)

    @cached_property
    def _search(self) -> dict[str, Any]:
        """The settings that the model's makers chose for translating."""
        from transect.corpus.jsonfiles import read_json

        files = (self._folder / name for name in ("config.json", "generation_config.json"))
        layers = [read_json(file, "utf-8") for file in files if file.is_file()]
        asked = str(self._steering.prompt)
        layers += [t for t in self._tasks.values() if t.get("prefix", "") + "{text}" == asked]
        layers.append({"num_beams": self.options.beam_size})
        search: dict[str, Any] = dict(_SEARCH)
        for layer in layers:
            search.update({name: layer[name] for name in _SEARCH if layer.get(name) is not None})
        return search
