package io.npukit.dcmi;

import com.sun.jna.Function;
import com.sun.jna.NativeLibrary;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Calls C functions by name, and remembers which are unsupported. Thread-safe; blocks. */
final class Symbols {
  private static final Logger LOG = LoggerFactory.getLogger(Symbols.class);

  private final NativeLibrary library;
  private final Map<String, Optional<Function>> functions = new ConcurrentHashMap<>();
  private final Set<String> unsupported = ConcurrentHashMap.newKeySet();
  private final Set<String> logged = ConcurrentHashMap.newKeySet();

  Symbols(NativeLibrary library) {
    this.library = library;
  }

  /**
   * Returns {@code true} if the function returned 0.
   *
   * @param subject what the call is about; support may differ from one subject to the next
   */
  Reading<Boolean> call(String function, String subject, Object... arguments) {
    String key = function + " " + subject;
    if (unsupported.contains(key)) {
      return new Reading.Unsupported<>(function);
    }
    Reading<Boolean> result = callAfresh(function, arguments);
    if (!(result instanceof Reading.Unsupported)) {
      return result;
    }
    unsupported.add(key);
    // Whoever asked for an init reports its failure.
    if (!function.endsWith("_init") && logged.add(function)) {
      LOG.info(
          "{} is {}; doing without it",
          function,
          has(function) ? "unsupported on " + subject : "missing from this driver");
    }
    return new Reading.Unsupported<>(function);
  }

  /** Like {@link #call}, but always asks the driver and remembers nothing. */
  Reading<Boolean> callAfresh(String function, Object... arguments) {
    CallGate.entering(function);
    Optional<Function> symbol = functions.computeIfAbsent(function, this::lookUp);
    int code =
        symbol.isPresent() ? symbol.get().invokeInt(arguments) : ReturnCode.UNSUPPORTED.value();
    if (code == 0) {
      return new Reading.Value<>(true);
    }
    return code == ReturnCode.UNSUPPORTED.value()
        ? new Reading.Unsupported<>(function)
        : new Reading.Failed<>(function, new ReturnCode(code));
  }

  boolean has(String function) {
    return functions.computeIfAbsent(function, this::lookUp).isPresent();
  }

  /** After an init, the same address may be another chip. */
  void forgetUnsupported() {
    unsupported.clear();
  }

  private Optional<Function> lookUp(String function) {
    try {
      return Optional.of(library.getFunction(function));
    } catch (UnsatisfiedLinkError e) {
      return Optional.empty();
    }
  }
}
