package io.npukit.operator.plan;

import io.npukit.operator.api.Blocker;
import io.npukit.operator.api.Codec;
import io.npukit.operator.api.Driver;
import io.npukit.operator.api.HostReport;
import io.npukit.operator.api.Installation;
import io.npukit.operator.api.Json;
import io.npukit.operator.api.Names;
import io.npukit.operator.api.NpuPool;
import io.npukit.operator.api.PackageChoice;
import io.npukit.operator.api.Source;
import io.npukit.operator.decide.NodeFacts;
import io.npukit.operator.decide.Policies;
import io.npukit.operator.decide.Progress;
import io.npukit.operator.decide.Situation;
import io.npukit.operator.decide.Wishes;
import io.npukit.operator.workloads.Components;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Every image that a mirror needs, also those of packages that are installed already. */
final class ImageList {
  private final Set<String> references = new TreeSet<>();
  private final Set<String> gaps = new TreeSet<>();

  ImageList(Installation installation, Policies policies, List<Site> sites, Instant now) {
    references.addAll(Components.images(installation, policies.settings(), policies.pools()));
    List<Situation> all = sites.stream().map(site -> site.under(policies, now)).toList();
    for (NpuPool pool : policies.pools()) {
      List<Situation> nodes =
          all.stream().filter(each -> each.assignment().poolName().equals(pool.name())).toList();
      List<Situation> reported =
          nodes.stream().filter(each -> each.record().status().host().isPresent()).toList();
      reported.forEach(node -> add(pool, node, "Node " + node.node().name() + ": "));
      if (nodes.isEmpty() || reported.size() < nodes.size()) {
        addEntries(pool, policies, now);
      }
    }
  }

  List<String> references() {
    return List.copyOf(references);
  }

  List<String> gaps() {
    return List.copyOf(gaps);
  }

  /** Until its nodes report, a pool is asked about a node like each entry that names an image. */
  private void addEntries(NpuPool pool, Policies policies, Instant now) {
    Policies alone = new Policies(policies.cluster().stream().toList(), List.of(pool));
    for (PackageChoice entry : fromImages(pool, policies).toList()) {
      Situation node = like(entry, pool).under(alone, now);
      if (sources(node).noneMatch(source -> source.sha256().equalsIgnoreCase(entry.sha256()))) {
        gaps.add(
            "Pool %s: the image of the package %.12s depends on nodes that have not reported. Give its entry a chip, arch, kernel and os, or plan again later."
                .formatted(pool.name(), entry.sha256()));
      }
      images(node).forEach(references::add);
    }
  }

  private void add(NpuPool pool, Situation node, String place) {
    images(node).forEach(references::add);
    if (fromImages(pool, node.policies()).findAny().isPresent()) {
      node.target().missing().map(Blocker::message).ifPresent(why -> gaps.add(place + why));
    }
  }

  private static Stream<String> images(Situation node) {
    return sources(node).map(Source::image).filter(image -> !image.isEmpty());
  }

  private static Stream<Source> sources(Situation node) {
    Driver driver = node.target().driver();
    Optional<Source> runtime =
        Wishes.of(node, Progress.of(node.record().status())).spec().runtime().source();
    return Stream.of(driver.source(), driver.firmwareSource(), runtime).flatMap(Optional::stream);
  }

  private static Stream<PackageChoice> fromImages(NpuPool pool, Policies policies) {
    NpuPool.PoolDriver driver = pool.spec().driver();
    boolean installsRuntime = policies.settings().runtime().editConfig();
    return Stream.of(
            driver.packages(),
            driver.firmware().packages(),
            installsRuntime ? policies.settings().runtime().packages() : List.<PackageChoice>of())
        .flatMap(List::stream)
        .filter(entry -> entry.hostPath().isEmpty() && entry.url().isEmpty());
  }

  private static Site like(PackageChoice entry, NpuPool pool) {
    Map<String, String> labels = new HashMap<>(pool.spec().nodeSelector());
    labels.put(Names.PRESENT, "true");
    NodeFacts node =
        new NodeFacts("any", "", labels, "", "containerd", true, false, false, false, "");
    HostReport.Machine machine =
        new HostReport.Machine(entry.chip(), entry.arch(), entry.kernel(), entry.os(), 0);
    return new Site(node, Site.blankRecord(), List.of(), Set.of())
        .withHost(Codec.read(Json.object("machine", machine), HostReport.class));
  }
}
