"""A tree that is being corrected."""

from transect.language.syntax import ROOT, Tree


class Draft:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self.words = [form.lower() for form in tree.forms]
        self.lemmas, self.pos, self.tags = list(tree.lemmas), list(tree.pos), list(tree.tags)
        self.features = list(tree.features)
        self.heads, self.relations = list(tree.heads), list(tree.relations)
        self.dependents: list[list[int]] = [[] for _ in range(len(self.words) + 1)]
        for at, head in enumerate(self.heads):
            self.dependents[head].append(at)

    def under(self, head: int, *relations: str) -> list[int]:
        return [at for at in self.dependents[head] if self.relations[at] in relations]

    def below(self, head: int) -> list[int]:
        found = list(self.dependents[head])
        for at in found:
            found += self.dependents[at]
        return found

    def attach(self, word: int, head: int, relation: str) -> None:
        self.dependents[self.heads[word]].remove(word)
        self.dependents[head] = sorted([*self.dependents[head], word])
        self.heads[word], self.relations[word] = head, relation

    def subordinate(self, word: int, head: int, relation: str) -> None:
        """As `attach`. A head that was below the word takes its place."""
        if self.heads[word] == ROOT or head in self.below(word):
            self.attach(head, self.heads[word], self.relations[word])
        self.attach(word, head, relation)

    def tree(self) -> Tree:
        return self._tree._replace(
            lemmas=self.lemmas,
            pos=self.pos,
            tags=self.tags,
            features=self.features,
            heads=self.heads,
            relations=self.relations,
        )
