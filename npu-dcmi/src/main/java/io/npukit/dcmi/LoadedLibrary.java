package io.npukit.dcmi;

import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;

/** A library that this process has loaded, with all that exists once per library. Thread-safe. */
final class LoadedLibrary {
  // Static, because what it stands for is: a loaded library's card table, its stuck calls and its
  // pointer to our callback all outlive any Driver.
  private static final Map<Path, LoadedLibrary> LOADED = new HashMap<>();

  private final Path path;
  private final Symbols symbols;
  private final Binding binding;
  private final VnpuBinding vnpus;
  private final ResetBinding resets;
  private final CallGate gate = new CallGate();
  private final AtomicInteger generation = new AtomicInteger();
  private final EventSource events;
  private volatile boolean initialised;

  private LoadedLibrary(Path path, Symbols symbols) {
    this.path = path;
    this.symbols = symbols;
    this.binding = new Binding(symbols);
    this.vnpus = new VnpuBinding(binding, symbols);
    this.resets = new ResetBinding(binding, symbols);
    this.events = new EventSource(binding);
  }

  static LoadedLibrary at(Path realPath, List<Path> dependencies) throws DriverException {
    synchronized (LOADED) {
      LoadedLibrary library = LOADED.get(realPath);
      if (library == null) {
        dependencies.forEach(JnaLoader::offer);
        library = new LoadedLibrary(realPath, new Symbols(JnaLoader.open(realPath)));
        LOADED.put(realPath, library);
      }
      return library;
    }
  }

  Symbols symbols() {
    return symbols;
  }

  Binding binding() {
    return binding;
  }

  VnpuBinding vnpus() {
    return vnpus;
  }

  ResetBinding resets() {
    return resets;
  }

  CallGate gate() {
    return gate;
  }

  EventSource events() {
    return events;
  }

  /** Counts the inits that have ended. Addresses and logic IDs hold within one generation. */
  int generation() {
    return generation.get();
  }

  /** Returns whether the last init that ended has succeeded. */
  boolean initialised() {
    return initialised;
  }

  Reading<Boolean> init(Duration deadline) {
    return gate.callAlone(
        Binding.INIT,
        deadline,
        () -> {
          Reading<Boolean> result = binding.init();
          initialised = result instanceof Reading.Value;
          generation.incrementAndGet();
          return result;
        });
  }

  /** Initialises the library for a new driver, or explains why it cannot be. */
  void start(Duration deadline) throws DriverException {
    Reading<Boolean> result = init(deadline);
    if (result instanceof Reading.Value) {
      return;
    }
    if (result instanceof Reading.Unsupported) {
      Optional<String> name =
          gate.callAlone("dcmiv2_init", deadline, binding::secondGenerationChipName).toOptional();
      if (name.isPresent()) {
        throw new DriverException(
            DriverException.Kind.UNSUPPORTED_FAMILY,
            ("%s reports %s chips, which answer only to the dcmiv2 interface. npukit supports 310,"
                    + " 310B, 310P, 910, A2 and A3; use the vendor's software on this node.")
                .formatted(path, name.get()));
      }
    }
    throw new DriverException(
        DriverException.Kind.INIT_FAILED,
        "Cannot initialise %s: %s. %s".formatted(path, result.describe(), remedy(result)));
  }

  private static String remedy(Reading<Boolean> result) {
    if (result instanceof Reading.Failed<Boolean> failed && failed.code().isNotPermitted()) {
      return "Run as root, and in a privileged container if in any.";
    }
    return "Check that `npu-smi info` works on the host and that the container is privileged."
        + " After a driver upgrade, restart this process so that it loads the new library.";
  }
}
