package io.npukit.operator.agent.memory;

import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import io.npukit.command.flags.UserText;
import io.npukit.kube.KubeJson;
import io.npukit.operator.agent.facts.VendorInstall;
import io.npukit.operator.api.Codec;
import io.npukit.operator.api.Names;
import io.npukit.operator.host.HostTree;
import java.io.IOException;
import java.util.HashSet;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The agent's {@link Memory} on the host. Not thread-safe. */
public final class MemoryFile {
  /** The file's host path. */
  public static final String PATH = Names.AGENT_FOLDER + "/agent.json";

  private static final Logger LOG = LoggerFactory.getLogger(MemoryFile.class);

  private final HostTree files;
  private Memory memory;

  private MemoryFile(HostTree files, Memory memory) {
    this.files = files;
    this.memory = memory;
  }

  /**
   * Reads the file, if there is one.
   *
   * @throws IOException if it is damaged or of another version. To start afresh could repeat an
   *     install.
   */
  public static MemoryFile open(HostTree files) throws IOException {
    String text = files.text(PATH).orElse("{\"format\":" + Memory.FORMAT + "}");
    try {
      JsonObject json = JsonParser.parseString(text).getAsJsonObject();
      String format = KubeJson.text(json, "format");
      if (!format.matches("[0-9]+")) {
        throw new IllegalArgumentException("It names no format");
      } else if (!format.equals(Integer.toString(Memory.FORMAT))) {
        throw new IOException(
            "%s has format %s, and this agent reads %d. Run the npukit that wrote it."
                .formatted(PATH, UserText.show(format), Memory.FORMAT));
      }
      Memory memory = Codec.read(json, Memory.class);
      if (!memory.install().map(Install::isSound).orElse(true)) {
        throw new IllegalArgumentException("Its install is not one that an agent would store");
      }
      return new MemoryFile(files, memory);
    } catch (JsonParseException | IllegalStateException | IllegalArgumentException e) {
      throw new IOException(
          PATH
              + " is damaged. Make sure that no installer runs on the host and that its NPUNode has"
              + " no spec.order, then delete the file.",
          e);
    }
  }

  /** Returns the present memory. */
  public Memory get() {
    return memory;
  }

  /** Returns what the vendor's installers have left on disk, without what failed ones left. */
  public VendorInstall vendorInstall() throws IOException {
    VendorInstall vendor = VendorInstall.read(files);
    Set<String> unfinished = new HashSet<>();
    for (Memory.Remnant remnant : memory.remnants()) {
      if (vendor.identity(remnant.payload().word()).equals(remnant.identity())) {
        unfinished.add(remnant.payload().word());
      }
    }
    return vendor.without(unfinished);
  }

  /** Stores what must be on disk before the agent acts. If that fails, nothing changes. */
  public void commit(Memory next) throws IOException {
    files.write(PATH, Codec.write(next) + "\n");
    memory = next;
  }

  /** Takes what the agent can report even if the disk is full, and tries to store it. */
  public void note(Memory next) {
    if (!next.equals(memory)) {
      try {
        commit(next);
      } catch (IOException e) {
        LOG.warn("Cannot write {}: {}", PATH, e.toString());
        memory = next;
      }
    }
  }
}
