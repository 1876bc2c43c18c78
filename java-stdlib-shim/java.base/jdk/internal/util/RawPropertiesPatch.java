package jdk.internal.util;

import java.util.Arrays;
import javaot.boot.Host;
import javaot.boot.Options;
import javaot.os.NativeText;
import javaot.os.Users;
import javaot.library.EmbeddedFiles;
import javaot.patch.Implement;
import javaot.patch.Patches;
import javaot.patch.Shadow;
import jdk.internal.misc.VM;

/** The values from which the JDK makes the system properties. */
@Patches("jdk.internal.util.SystemProps$Raw")
final class RawPropertiesPatch {
    // Indices into the platform's properties. Each locale has its country, language, script and variant in a row.
    @Shadow private static int _display_country_NDX;
    @Shadow private static int _format_country_NDX;
    @Shadow private static int _file_separator_NDX;
    @Shadow private static int _java_io_tmpdir_NDX;
    @Shadow private static int _line_separator_NDX;
    @Shadow private static int _native_encoding_NDX;
    @Shadow private static int _os_arch_NDX;
    @Shadow private static int _os_name_NDX;
    @Shadow private static int _os_version_NDX;
    @Shadow private static int _path_separator_NDX;
    @Shadow private static int _sun_arch_data_model_NDX;
    @Shadow private static int _sun_cpu_endian_NDX;
    @Shadow private static int _sun_io_unicode_encoding_NDX;
    @Shadow private static int _sun_jnu_encoding_NDX;
    @Shadow private static int _user_dir_NDX;
    @Shadow private static int _user_home_NDX;
    @Shadow private static int _user_name_NDX;
    @Shadow private static int FIXED_LENGTH;

    private RawPropertiesPatch() {}

    /** Keys and values. The home is where the executable serves the JDK's files that it embeds. */
    @Implement
    private static String[] vmProperties() {
        String home = EmbeddedFiles.MOUNT_POINT + "jdk";
        String libraries = Host.variable("LD_LIBRARY_PATH");
        String[] own = {
            "java.home", home,
            "java.class.path", "",
            "java.library.path",
            (libraries == null ? "" : libraries + ":") + "/usr/java/packages/lib:/usr/lib64:/lib64:/lib:/usr/lib",
            "sun.boot.library.path", home,
            "java.vm.name", "javaot",
            "java.vm.vendor", "javaot",
            "java.vm.info", "compiled mode",
            "java.vm.version", VersionPropsPatch.java_runtime_version,
            "java.vm.specification.name", "Java Virtual Machine Specification",
            "java.vm.specification.vendor", "Oracle Corporation",
            "java.vm.specification.version", VersionPropsPatch.VERSION_SPECIFICATION,
            "jdk.debug", "release",
        };
        String[] options = Options.properties();
        String[] all = Arrays.copyOf(own, own.length + options.length);
        System.arraycopy(options, 0, all, own.length, options.length);
        return all;
    }

    @Implement
    private static String[] platformProperties() {
        String[] values = new String[FIXED_LENGTH];
        putLocale(values, _display_country_NDX, Host.locale(true));
        putLocale(values, _format_country_NDX, Host.locale(false));
        values[_native_encoding_NDX] = values[_sun_jnu_encoding_NDX] = Host.encoding();
        values[_file_separator_NDX] = "/";
        values[_path_separator_NDX] = ":";
        values[_line_separator_NDX] = "\n";
        values[_java_io_tmpdir_NDX] = "/tmp";
        values[_os_name_NDX] = "Linux";
        values[_os_arch_NDX] = Host.architecture();
        values[_os_version_NDX] = Host.kernelVersion();
        values[_sun_arch_data_model_NDX] = "64";
        values[_sun_cpu_endian_NDX] = "little";
        values[_sun_io_unicode_encoding_NDX] = "UnicodeLittle";
        values[_user_dir_NDX] = Host.workingDirectory();

        Users user = Users.user((int) VM.getuid());
        String home = user.result == 0 && user.home.length > 1 ? NativeText.decode(user.home) : Host.variable("HOME");
        values[_user_name_NDX] = user.result == 0 ? NativeText.decode(user.name) : "?";
        values[_user_home_NDX] = home == null || home.isEmpty() ? "?" : home;
        return values;
    }

    private static void putLocale(String[] values, int at, String[] locale) {
        values[at] = locale[2];
        values[at + 1] = locale[0];
        values[at + 2] = locale[1];
        values[at + 3] = locale[3];
    }
}
