package io.npukit.dcmi;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.jna.Memory;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Structure;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Each layout is stated three times: in the binding, in the simulated library's C, and here. */
class StructsTest {
  @RegisterExtension final Rig rig = new Rig();
  private final Memory memory = new Memory(1024);
  private final List<Class<?>> checked = new ArrayList<>();
  private NativeLibrary compiled;

  @Test
  void everyStructHasThePublishedLayoutAndTheCompilersToo() throws Exception {
    compiled = JnaLoader.open(rig.install("no-cards").library());

    check(
        new Structs.ChipInfo(memory),
        "chip_info_v2",
        132,
        "chipType chip_type 0, chipName chip_name 32, chipVersion chip_ver 64, aiCoreCount aicore_cnt 96, npuName npu_name 100");
    check(
        new Structs.BoardInfo(memory),
        "board_info",
        16,
        "boardId board_id 0, pcbId pcb_id 4, bomId bom_id 8, slotId slot_id 12");
    check(
        new Structs.PcieInfo(memory),
        "pcie_info_all",
        64,
        "vendorId venderid 0, subVendorId subvenderid 4, deviceId deviceid 8, subDeviceId subdeviceid 12, domain domain 16, bus bdf_busid 20, device bdf_deviceid 24, function bdf_funcid 28, reserved reserved 32");
    check(
        new Structs.TotalResource(memory),
        "soc_total_resource",
        360,
        "vnpuCount vdev_num 0, vnpuIds vdev_id 4, groupCount vfg_num 132, groupBitmap vfg_bitmap 136, base base 144, aiCores aic 208, vectorCores aiv 212, computing computing 216, media media 304");
    check(
        new Structs.VnpuQuery(memory),
        "vdev_query",
        264,
        "vnpuId vdev_id 0, name info.name 8, status info.status 24, containerUsed info.is_container_used 28, functionId info.vfid 32, group info.vfg_id 36, containerId info.container_id 40, tokens info.base.token 48, baseGroup info.base.vfg_id 72, baseRest info.base.vip_mode 76, computing info.computing 112, media info.media 208");
    check(
        new Structs.VnpuRequest(memory),
        "create_vdev_res",
        104,
        "vnpuId vdev_id 0, group vfg_id 4, template template_name 8, reserved reserved 40");
    check(
        new Structs.CreatedVnpu(memory),
        "create_vdev_out",
        52,
        "vnpuId vdev_id 0, bus pcie_bus 4, device pcie_device 8, function pcie_func 12, group vfg_id 16, reserved reserved 20");
    check(
        new Structs.HbmInfo(memory),
        "hbm_info",
        32,
        "megabytes memory_size 0, megahertz freq 8, usedMegabytes memory_usage 16, temperature temp 24, bandwidthPercent bandwith_util_rate 28");
    check(new Structs.IpAddress(memory), "ip_addr", 20, "address address 0, type ip_type 16");
    check(
        new Structs.SuperPod(memory),
        "spod_info",
        48,
        "superDeviceId sdid 0, superPodSize super_pod_size 4, superPodId super_pod_id 8, serverIndex server_index 12, reserved reserved 16");
    check(
        new Structs.EventFilter(),
        "event_filter",
        48,
        "flags filter_flag 0, eventId event_id 8, severity severity 12, nodeType node_type 13, reserved reserved 14");
    check(
        new Structs.Event(memory),
        "event",
        360,
        "type type 0, eventId fault.event_id 8, logicId fault.deviceid 12, nodeType fault.node_type 14, nodeId fault.node_id 15, subNodeType fault.sub_node_type 16, subNodeId fault.sub_node_id 17, severity fault.severity 18, assertion fault.assertion 19, eventSerial fault.event_serial_num 20, notifySerial fault.notify_serial_num 24, raisedMillis fault.alarm_raised_time 32, name fault.event_name 40, additionalInfo fault.additional_info 296, reserved fault.reserved 328");

    assertThat(Structs.class.getDeclaredClasses())
        .filteredOn(Structure.class::isAssignableFrom)
        .containsExactlyInAnyOrderElementsOf(checked);
    assertThat(inC("chip_info")).isEqualTo(100);
    assertThat(inC("chip_info.chip_name")).isEqualTo(32);
    assertThat(inC("proc_mem_info")).isEqualTo(Binding.PROCESS_ENTRY_BYTES).isEqualTo(16);
  }

  @Test
  void everySizeAndOffsetThatTelemetryUsesIsTheCompilers() throws Exception {
    compiled = JnaLoader.open(rig.install("no-cards").library());

    assertThat(Layouts.class.getDeclaredClasses()).isNotEmpty();
    for (Class<?> layout : Layouts.class.getDeclaredClasses()) {
      String name =
          layout.getSimpleName().replaceAll("(?<=.)(?=[A-Z])", "_").toLowerCase(Locale.ROOT);
      for (Field constant : layout.getDeclaredFields()) {
        if (!constant.isSynthetic()) {
          String field = constant.getName().toLowerCase(Locale.ROOT);
          assertThat(constant.getInt(null)).as("%s.%s", name, field).isEqualTo(inC(name, field));
        }
      }
    }
  }

  /** Each field is given as its Java name, its C name and its offset. */
  private void check(Structure struct, String name, int size, String fields) throws Exception {
    checked.add(struct.getClass());
    assertThat(List.of(struct.size(), inC(name))).as(name).containsOnly(size);
    Method offsetOf = Structure.class.getDeclaredMethod("fieldOffset", String.class);
    offsetOf.setAccessible(true);
    List<String> javaNames = new ArrayList<>();
    for (String field : fields.split(", ", -1)) {
      String[] words = field.split(" ", -1);
      javaNames.add(words[0]);
      int offset =
          words[1].startsWith("fault.")
              ? inC("event.fault") + inC(words[1].replace("fault.", "fault_event."))
              : inC(name + "." + words[1]);
      assertThat(List.of(offsetOf.invoke(struct, words[0]), offset))
          .as("%s: %s", name, field)
          .containsOnly(Integer.parseInt(words[2]));
    }
    assertThat(struct.getClass().getAnnotation(Structure.FieldOrder.class).value())
        .filteredOn(field -> !field.equals("padding"))
        .containsExactlyElementsOf(javaNames);
  }

  private int inC(String struct, String field) {
    if (field.equals("bytes")) {
      return inC(struct);
    }
    return struct.equals("vdev_query") && !field.equals("vdev_id")
        ? inC("vdev_query.info.computing") + inC("computing_resource." + field)
        : inC(struct + "." + field);
  }

  private int inC(String name) {
    return compiled.getFunction("simulated_layout").invokeInt(new Object[] {name});
  }
}
