package io.npukit.command.logging;

import org.slf4j.ILoggerFactory;
import org.slf4j.Logger;

/** Hands out loggers, which hold nothing worth caching: all their state is the shared output. */
record LineLoggerFactory(LogOutput output) implements ILoggerFactory {
  @Override
  public Logger getLogger(String name) {
    return new LineLogger(name, output);
  }
}
