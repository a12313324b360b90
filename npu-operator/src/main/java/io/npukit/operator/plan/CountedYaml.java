package io.npukit.operator.plan;

import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.events.Event;
import org.yaml.snakeyaml.events.NodeEvent;
import org.yaml.snakeyaml.parser.Parser;

/** Stops a parser at the limit on values, before their nodes have filled the heap. */
final class CountedYaml implements Parser {
  /** The text has more values than {@link YamlTrees} would take. */
  static final class TooManyValues extends YAMLException {
    private static final long serialVersionUID = 1;

    TooManyValues() {
      super("too many values");
    }
  }

  private final Parser parser;
  private int values;

  CountedYaml(Parser parser) {
    this.parser = parser;
  }

  @Override
  public boolean checkEvent(Event.ID choice) {
    return parser.checkEvent(choice);
  }

  @Override
  public Event peekEvent() {
    return parser.peekEvent();
  }

  @Override
  public Event getEvent() {
    Event event = parser.getEvent();
    if (event instanceof NodeEvent && ++values > YamlTrees.MAX_VALUES) {
      throw new TooManyValues();
    }
    return event;
  }
}
