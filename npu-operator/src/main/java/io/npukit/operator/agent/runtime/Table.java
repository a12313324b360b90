package io.npukit.operator.agent.runtime;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.tomlj.TomlArray;
import org.tomlj.TomlTable;

/**
 * A TOML table as a value. As in containerd, a key's letter case does not matter, but for the name
 * of a handler.
 *
 * @param entries each a Table, a List or a single value
 */
record Table(SortedMap<String, Object> entries) {
  static final Table EMPTY = new Table(new TreeMap<>());

  static Table of(TomlTable parsed) {
    SortedMap<String, Object> entries = new TreeMap<>();
    parsed.entrySet().forEach(entry -> entries.put(entry.getKey(), plain(entry.getValue())));
    return new Table(entries);
  }

  Optional<Object> at(List<String> path) {
    Object here = this;
    for (String key : spelling(path)) {
      here = here instanceof Table table ? table.entries.get(key) : null;
    }
    return Optional.ofNullable(here);
  }

  Optional<Object> at(String... path) {
    return at(List.of(path));
  }

  /** Returns the table at a path; an empty one if there is none. */
  Table table(String... path) {
    return at(path).orElse(EMPTY) instanceof Table table ? table : EMPTY;
  }

  List<String> texts(String... path) {
    return at(path).orElse(EMPTY) instanceof List<?> items
        ? items.stream().map(String::valueOf).toList()
        : List.of();
  }

  /** Returns a path in the letter case that this table has for it. */
  List<String> spelling(List<String> path) {
    List<String> spelled = new ArrayList<>();
    Table here = this;
    boolean exact = false;
    for (String key : path) {
      String found =
          exact || here.entries.containsKey(key)
              ? key
              : here.entries.keySet().stream()
                  .filter(key::equalsIgnoreCase)
                  .findFirst()
                  .orElse(key);
      spelled.add(found);
      here = here.entries.get(found) instanceof Table next ? next : EMPTY;
      exact = key.equalsIgnoreCase("runtimes");
    }
    return spelled;
  }

  Table with(List<String> path, Object value) {
    return withExactly(spelling(path), value);
  }

  private Table withExactly(List<String> path, Object value) {
    SortedMap<String, Object> next = new TreeMap<>(entries);
    Table child = entries.get(path.get(0)) instanceof Table table ? table : EMPTY;
    next.put(
        path.get(0),
        path.size() == 1 ? value : child.withExactly(path.subList(1, path.size()), value));
    return new Table(next);
  }

  /** Returns this table with the other's values laid over it, key by key. */
  Table merge(Table later) {
    SortedMap<String, Object> next = new TreeMap<>(entries);
    later.entries.forEach(
        (key, value) ->
            next.merge(
                key,
                value,
                (a, b) ->
                    a instanceof Table first && b instanceof Table second
                        ? first.merge(second)
                        : b));
    return new Table(next);
  }

  private static Object plain(Object value) {
    if (value instanceof TomlArray array) {
      return array.toList().stream().map(Table::plain).toList();
    }
    return value instanceof TomlTable table ? of(table) : value;
  }
}
