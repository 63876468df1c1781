"""The chat variant at work: an engine whose prompts may be conversations, with pictures."""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, cast

import torch
from torch import Tensor

from k3x.cache import PrefixCache
from k3x.chat.format import ChatTokenizer, Encoded, encode, read_conversation
from k3x.chat.format.layout import Special
from k3x.chat.replies import Reply
from k3x.chat.weights import variant_beside
from k3x.chat.writer import Writer
from k3x.cpu_graphs import Lanes
from k3x.draft.drafting import DraftLane
from k3x.draft.speculation import MAX_DRAFTS
from k3x.edits import Edit, checked
from k3x.engine import Engine, Prompt, is_conversation
from k3x.errors import InputError, check_whole
from k3x.model.call import Call
from k3x.model.state import FEATURES, ModelState
from k3x.probability import Floats, Sampler, seeded
from k3x.trace import Trace
from k3x.vision.picture import AS_IT_IS, MAX_TOKENS, Picture
from k3x.vision.reader import Source, read_picture
from k3x.vision.tokens import PictureToken, pictures_in

Messages = Sequence[Mapping[str, Any]]
Tools = Sequence[Mapping[str, Any]] | None
MAX_NEW_TOKENS = 512


class ChatEngine(Engine):
    variant = "chat"
    tokenizer: ChatTokenizer

    def __init__(self, base: Engine) -> None:
        """The variant beside `base`'s checkpoint. Their routed experts are the same tensors."""
        weights = variant_beside(base.model, base.folder)
        self.tower, self.draft = weights.tower, weights.draft
        self.feature_bytes = 4 * base.config.hidden_size
        super().__init__(weights.model, weights.tokenizer, base.folder, base.runtime.notice)
        self.draft_lanes = Lanes(lambda: DraftLane(self, self.draft)) if self.lanes else None

    def chat(
        self,
        messages: Messages,
        effort: str = "max",
        tools: Tools = None,
        temperature: float = 1.0,
        seed: int | None = None,
        speculate: int = 0,
        **options: Any,
    ) -> Reply:
        """One reply to the conversation. It runs no tool. `options` are `chat_stream`'s."""
        replies = self.chat_stream(messages, effort, tools, temperature, seed, speculate, **options)
        return deque(replies, 1)[0]

    def chat_stream(
        self,
        messages: Messages,
        effort: str = "max",
        tools: Tools = None,
        temperature: float = 1.0,
        seed: int | None = None,
        speculate: int = 0,
        *,
        max_new_tokens: int = MAX_NEW_TOKENS,
        top_p: float = Sampler.top_p,
        edits: Iterable[Edit] = (),
        cache: PrefixCache | None = None,
    ) -> Iterator[Reply]:
        """The reply so far, after each pass of the model. Bad input is refused before the first."""
        ids = self.encode_chat(messages, effort, tools, prefix=True).ids
        count = check_whole("The number of new tokens", max_new_tokens, 1)
        if len(ids) == self.max_tokens:
            raise InputError(
                f"Message {len(messages)} leaves no room for a reply "
                f"within the limit of {self.max_tokens:,} tokens."
            )
        check_whole("The number of tokens to draft", speculate, 0, MAX_DRAFTS)
        if cache is not None and getattr(cache, "engine", None) is not self:
            raise InputError("The cache must be a PrefixCache that was made for this engine.")
        sampler, edits = Sampler(temperature, top_p=top_p), checked(edits, self.config)
        writer = Writer(self, sampler, seeded(seed), edits, speculate, cache)
        return writer.replies(ids, min(count, self.max_tokens - len(ids)))

    def encode_chat(
        self,
        messages: Messages,
        effort: str = "max",
        tools: Tools = None,
        *,
        prefix: bool | None = None,
    ) -> Encoded:
        """What the model receives. It ends in an opened reply, unless a reply ends the messages."""
        conversation = read_conversation(messages, tools, effort, read_picture)
        if prefix is None:
            prefix = conversation.messages[-1].role != "assistant"
        encoded = encode(conversation, self.tokenizer, prefix, self.max_tokens)
        for start, picture in encoded.pictures:
            for index in range(picture.tokens):
                at = start + index
                encoded.ids[at] = PictureToken(encoded.ids[at], cast(Picture, picture), index)
        return encoded

    def picture_ids(self, scaled: Source) -> list[int]:
        """The ids of a picture as the tower saw it before, to put among a prompt's other ids."""
        picture, placeholder = (
            read_picture(scaled, AS_IT_IS),
            self.tokenizer.special[Special.MEDIA_PAD],
        )
        if picture.tokens > MAX_TOKENS:
            raise InputError(
                f"That picture makes {picture.tokens} tokens, and a scaled one has at most "
                f"{MAX_TOKENS}. Put it in a message, which scales it."
            )
        return [PictureToken(placeholder, picture, index) for index in range(picture.tokens)]

    def prompt_ids(self, prompt: Prompt) -> list[int]:
        if is_conversation(prompt):
            return self.encode_chat(cast(Messages, prompt)).ids
        return super().prompt_ids(prompt)

    def trace(
        self,
        prompt: Prompt,
        edits: Iterable[Edit] = (),
        *,
        effort: str = "max",
        tools: Tools = None,
    ) -> Trace:
        if is_conversation(prompt) or tools or effort != "max":
            prompt = self.encode_chat(cast(Messages, prompt), effort, tools).ids
        return super().trace(prompt, edits)

    def embed(self, ids: Sequence[int]) -> Tensor:
        embedded = super().embed(ids)
        for placed in pictures_in(ids):
            first = cast(PictureToken, ids[placed.start]).index
            vectors = self.tower.embed(placed.picture)[first : first + placed.end - placed.start]
            embedded[0, placed.start : placed.end] = vectors.to(embedded.dtype)
        return embedded

    def advance(
        self, ids: Sequence[int], state: ModelState | None = None, edits: Iterable[Edit] = ()
    ) -> tuple[Floats, ModelState]:
        if state is not None and FEATURES in state.latents:  # plain decoding has no use for them
            latents = {i: rows for i, rows in state.latents.items() if i != FEATURES}
            state = replace(state, latents=latents)
        return super().advance(ids, state, edits)

    def _read(
        self, ids: list[int], call: Call, state: ModelState | None
    ) -> tuple[Tensor, ModelState]:
        call = replace(call, narrowed_layer=None)  # the draft layer reads every token's output
        sums, after = self.model.block_sums(self.embed(ids), call, state)
        fuse = partial(self.draft.fuse, sums, self.draft.call(self.ops))
        if state is None or not state.length:
            after.latents[FEATURES] = fuse()
        elif FEATURES in state.latents:
            after.latents[FEATURES] = torch.cat([state.latents[FEATURES], fuse()], 1)
        return self.model.read_out(sums, call), after
