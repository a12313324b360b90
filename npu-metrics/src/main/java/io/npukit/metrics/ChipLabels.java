package io.npukit.metrics;

import io.npukit.dcmi.VnpuId;
import io.npukit.node.ChipStatus;
import io.npukit.node.ledger.Tenant;
import io.prometheus.metrics.model.snapshots.Labels;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * What the vendor's labels say of one chip. Pure.
 *
 * @param split whether it has vNPUs, so that its readings are no one container's
 */
record ChipLabels(
    String id, String model, String dieId, String pci, boolean split, Set<Tenant> tenants) {
  private static final String SEVERAL = "not_displayed_for_multi_pod";

  static ChipLabels of(ChipStatus chip, Identity identity, Set<Tenant> all) {
    return new ChipLabels(
        Integer.toString(chip.id().value()),
        identity.model().orElse(""),
        identity.dieId().orElse(""),
        chip.chip().pciAddress().orElse("").toUpperCase(Locale.ROOT),
        !chip.vnpus().isEmpty(),
        all.stream().filter(it -> it.chip().equals(chip.id())).collect(Collectors.toSet()));
  }

  /** Returns the labels of most metrics. */
  Labels plain() {
    return chip("id", "model_name").merge(holder());
  }

  /** Returns the labels of each series that the point stands for now; there may be none. */
  List<Labels> of(Point point, Labels plain) {
    List<Labels> styled =
        switch (point.style()) {
          case CHIP -> List.of(plain);
          case NAME -> List.of(chip("id", "name").merge(holder()));
          case PROCESS -> List.of(chip("id", "model_name").merge(processHolder()));
          case CONTAINER ->
              soleOwner(Optional.empty()).filter(it -> !split).isPresent()
                  ? List.of(plain)
                  : List.<Labels>of();
          case CONTAINER_INFO ->
              tenants.stream()
                  .filter(it -> soleOwner(it.vnpu()).isPresent())
                  .map(this::containerInfo)
                  .distinct()
                  .toList();
          case VNPU ->
              soleOwner(Optional.of(new VnpuId(Integer.parseInt(point.label(Point.VNPU_ID)))))
                  .map(it -> Labels.of("id", id, "model_name", model).merge(names(it)))
                  .stream()
                  .toList();
        };
    if (point.labels().isEmpty()) {
      return styled;
    }
    Labels own = Labels.of(point.labels().toArray(String[]::new));
    return styled.stream().map(own::merge).toList();
  }

  private Labels chip(String idLabel, String modelLabel) {
    return Labels.of(idLabel, id, modelLabel, model, "vdie_id", dieId, "pcie_bus_info", pci);
  }

  private Labels holder() {
    if (tenants.size() == 1) {
      return names(tenants.iterator().next());
    }
    String text = tenants.isEmpty() ? "" : SEVERAL;
    return names(text, text, text);
  }

  private Labels processHolder() {
    Labels names = tenants.size() == 1 ? withLongName(tenants.iterator().next()) : holder();
    return names.add("container_id", "");
  }

  private Labels containerInfo(Tenant tenant) {
    return chip("npuID", "model_name")
        .merge(names(tenant))
        .merge(Labels.of("containerID", "", "containerName", longName(tenant)));
  }

  /** Returns the one container that has this vNPU, or with none the chip itself. */
  private Optional<Tenant> soleOwner(Optional<VnpuId> vnpu) {
    List<Tenant> owners = tenants.stream().filter(it -> it.vnpu().equals(vnpu)).toList();
    return owners.size() == 1 ? Optional.of(owners.get(0)) : Optional.empty();
  }

  private static Labels withLongName(Tenant tenant) {
    return names(tenant.pod().namespace(), tenant.pod().name(), longName(tenant));
  }

  private static String longName(Tenant tenant) {
    return tenant.pod().namespace() + "_" + tenant.pod().name() + "_" + tenant.container();
  }

  private static Labels names(Tenant tenant) {
    return names(tenant.pod().namespace(), tenant.pod().name(), tenant.container());
  }

  private static Labels names(String namespace, String pod, String container) {
    return Labels.of("namespace", namespace, "pod_name", pod, "container_name", container);
  }
}
