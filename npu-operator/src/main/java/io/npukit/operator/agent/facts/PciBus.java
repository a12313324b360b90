package io.npukit.operator.agent.facts;

import io.npukit.operator.host.HostTree;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/**
 * The NPUs on the PCI bus. They are known by device ID, since a Kunpeng CPU's compression engine
 * has their vendor and class.
 *
 * @param chip the word in package names; empty if it is unknown, or the chips differ
 */
public record PciBus(String chip, int chips) {
  private static final String DEVICES = "/sys/bus/pci/devices";
  private static final String HUAWEI = "0x19e5";
  private static final String ATLAS_300I_DUO = "0x0110";
  private static final Map<String, String> WORDS =
      Map.of(
          "0xd100", "310",
          "0xd500", "310p",
          "0xd801", "910",
          "0xd802", "910b",
          "0xd803", "",
          "0xd806", "");

  /** Scans the bus. A host without one has no chips. */
  public static PciBus scan(HostTree files) throws IOException {
    Set<String> words = new HashSet<>();
    int chips = 0;
    for (String address : files.list(DEVICES)) {
      String device = DEVICES + "/" + address;
      if (!id(files, device + "/vendor").equals(HUAWEI)) {
        continue;
      }
      String word = WORDS.get(id(files, device + "/device"));
      if (word != null && isTheHosts(files, device)) {
        words.add(word);
        boolean duo =
            word.equals("310p") && id(files, device + "/subsystem_device").equals(ATLAS_300I_DUO);
        chips += duo ? 2 : 1;
      }
    }
    return new PciBus(words.size() == 1 ? words.iterator().next() : "", chips);
  }

  /** The host's driver lists neither a virtual function, nor a chip that is kept for a guest. */
  private static boolean isTheHosts(HostTree files, String device) throws IOException {
    return !Files.exists(files.entry(device + "/physfn"), LinkOption.NOFOLLOW_LINKS)
        && !files.resolve(device + "/driver").endsWith("vfio-pci");
  }

  private static String id(HostTree files, String file) throws IOException {
    return files.text(file).orElse("").strip().toLowerCase(Locale.ROOT);
  }
}
