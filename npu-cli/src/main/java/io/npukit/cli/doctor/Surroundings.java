package io.npukit.cli.doctor;

import java.io.IOException;
import java.time.Instant;
import java.util.Map;
import java.util.function.Function;

/** What the doctor takes from its process. */
record Surroundings(
    Map<String, String> environment,
    User user,
    Instant now,
    Function<Patient, DriverFacts> driver) {

  static Surroundings ofThisProcess() throws IOException {
    return new Surroundings(
        System.getenv(), User.ofThisProcess(), Instant.now(), DriverProcess::ask);
  }
}
