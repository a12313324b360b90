package io.npukit.operator.agent.probe;

import io.npukit.operator.api.Checked;
import java.io.IOException;

/** Asks the driver about its chips, and may block. */
public interface Question {
  /**
   * Returns the answer. A driver that hangs or crashes has given a bad one.
   *
   * @throws IOException if the question never reached the driver, which says nothing of the chips
   */
  Checked ask() throws IOException;
}
