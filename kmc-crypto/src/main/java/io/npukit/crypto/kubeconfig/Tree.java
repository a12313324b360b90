package io.npukit.crypto.kubeconfig;

import java.util.List;
import java.util.Map;

/**
 * A parsed value of YAML or JSON. These are not records, whose {@code toString} would show secrets.
 */
abstract sealed class Tree {
  /** Counts from 1. A value in a mapping has the line on which it starts. */
  final int line;

  private Tree(int line) {
    this.line = line;
  }

  abstract boolean isEmpty();

  /** Any scalar, without the space around it. Null is the empty text. */
  static final class Text extends Tree {
    final String value;

    Text(int line, String value) {
      super(line);
      this.value = value.strip();
    }

    @Override
    boolean isEmpty() {
      return value.isEmpty();
    }
  }

  static final class Sequence extends Tree {
    final List<Tree> items;

    Sequence(int line, List<Tree> items) {
      super(line);
      this.items = items;
    }

    @Override
    boolean isEmpty() {
      return items.isEmpty();
    }
  }

  static final class Mapping extends Tree {
    final Map<String, Tree> entries;

    Mapping(int line, Map<String, Tree> entries) {
      super(line);
      this.entries = entries;
    }

    @Override
    boolean isEmpty() {
      return entries.isEmpty();
    }
  }
}
