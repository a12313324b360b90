package io.npukit.kubelet;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.zip.CRC32;

/**
 * A Container Device Interface spec, which tells the container runtime what each device needs.
 *
 * @param kind {@code vendor/class}, such as {@code example.com/widget}
 * @param devices at least one, with distinct names
 * @param common applied once to a container that gets any of the devices; may be empty
 */
public record CdiSpec(String kind, List<CdiSpec.Device> devices, CdiSpec.Edits common) {
  private static final int LONGEST_ANNOTATION_NAME = 63;

  public CdiSpec {
    CdiNames.checkKind(kind);
    requireNonNull(common, "common");
    devices = List.copyOf(devices);
    if (devices.isEmpty()) {
      throw new IllegalArgumentException(
          "The CDI spec " + kind + " needs a device. Delete its file when none is left.");
    }
    Set<String> names = new HashSet<>();
    for (Device device : devices) {
      if (!names.add(device.name())) {
        throw new IllegalArgumentException(
            "The CDI spec %s has two devices named %s".formatted(kind, device.name()));
      }
    }
  }

  /**
   * One device of a spec.
   *
   * @param name letters and digits, with {@code - _ .} inside
   * @param edits not empty
   */
  public record Device(String name, Edits edits) {
    public Device {
      CdiNames.checkName("device", name);
      if (edits.isEmpty()) {
        throw new IllegalArgumentException(
            "The CDI device " + name + " needs a variable, a device node or a mount");
      }
    }
  }

  /**
   * Changes to a container. Values of one variable from several devices are not joined. Mounts
   * become {@code nosuid} bind mounts.
   */
  public record Edits(Map<String, String> env, List<DeviceNode> deviceNodes, List<Mount> mounts) {
    /** No changes. */
    public static final Edits NONE = new Edits(Map.of(), List.of(), List.of());

    public Edits {
      env = Checks.environment(env);
      deviceNodes = List.copyOf(deviceNodes);
      mounts = List.copyOf(mounts);
    }

    boolean isEmpty() {
      return env.isEmpty() && deviceNodes.isEmpty() && mounts.isEmpty();
    }
  }

  /**
   * Returns {@code kind=device}, the form for {@link ContainerGrant#cdiDevices}.
   *
   * @throws IllegalArgumentException if this spec has no such device
   */
  public String qualifiedName(String device) {
    for (Device known : devices) {
      if (known.name().equals(device)) {
        return kind + "=" + device;
      }
    }
    throw new IllegalArgumentException(
        "The CDI spec " + kind + " has no device named " + Text.quote(device));
  }

  /**
   * Replaces {@code file} atomically, with mode 0644, and creates its folder if needed. The spec
   * declares the lowest {@code cdiVersion} that fits, so that older runtimes load it.
   *
   * @param file a {@code .json} file, normally in {@code /var/run/cdi}, which a reboot empties
   * @throws IOException if it cannot be written; an earlier file is then intact
   */
  public void writeTo(Path file) throws IOException {
    if (!file.toString().endsWith(".json")) {
      throw new IllegalArgumentException(
          "A CDI spec's file name must end in .json, but is " + Text.quote(file.toString()));
    }
    try {
      AtomicFile.replace(file, CdiJson.of(this).getBytes(UTF_8));
    } catch (IOException e) {
      throw new IOException(
          "Cannot write the CDI spec %s: %s. Make its folder writable for this process."
              .formatted(file, e),
          e);
    }
  }

  /**
   * Returns the {@linkplain ContainerGrant#annotations annotation} that asks the runtime for CDI
   * devices, for kubelets before 1.29. Its key ends in a checksum of the names, so that the grants
   * of two resources to one container do not displace each other. No names give an empty map.
   *
   * @param plugin up to 54 letters and digits, with {@code - _ .} inside
   */
  public static Map<String, String> annotation(String plugin, List<String> qualifiedNames) {
    CdiNames.checkName("plugin", plugin);
    qualifiedNames.forEach(CdiNames::checkQualifiedName);
    String value = String.join(",", qualifiedNames);
    CRC32 checksum = new CRC32();
    checksum.update(value.getBytes(UTF_8));
    String name = plugin + "_" + HexFormat.of().toHexDigits((int) checksum.getValue());
    if (name.length() > LONGEST_ANNOTATION_NAME) {
      throw new IllegalArgumentException(
          "The CDI plugin name " + Text.quote(plugin) + " is too long. Use up to 54 characters.");
    }
    return qualifiedNames.isEmpty() ? Map.of() : Map.of("cdi.k8s.io/" + name, value);
  }
}
