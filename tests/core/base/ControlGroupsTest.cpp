#include "core/base/ControlGroups.h"
#include "tests/support/Runner.h"

#include <QDir>
#include <QTemporaryDir>

using namespace vitrine;

namespace {

/// Paths and contents, in the formats of proc(5) and the kernel's cgroup manuals.
using SystemFiles = QMap<QString, QByteArray>;

const char* const unifiedMount = "22 1 8:1 / / rw - ext4 /dev/sda1 rw\n"
                                 "35 24 0:30 / /cg rw,nosuid shared:9 - cgroup2 cgroup2 rw,nsdelegate\n";

QByteArray separateMounts(const QByteArray& top)
{
    return "36 27 0:32 " + top + " /cg/cpuset rw - cgroup cgroup rw,cpuset\n" +                    //
           "37 27 0:33 " + top + " /cg/cpu,cpuacct rw master:3 - cgroup cgroup rw,cpu,cpuacct\n" + //
           "38 27 0:34 " + top + " /cg/memory rw - cgroup cgroup rw,memory\n" +
           "39 27 0:35 / /cg/unified rw - cgroup2 cgroup2 rw\n";
}

} // namespace

class ControlGroupsTest : public QObject {
    Q_OBJECT

private slots:
    void tightestLimitsApply_data()
    {
        QTest::addColumn<SystemFiles>("files");
        QTest::addColumn<int>("memory");
        QTest::addColumn<int>("cores");
        const auto row = [](const char* name, const QByteArray& groups, const QByteArray& mounts, SystemFiles files,
                            int memory, int cores) {
            files["proc/self/cgroup"] = groups;
            files["proc/self/mountinfo"] = mounts;
            QTest::newRow(name) << files << memory << cores;
        };
        QTest::newRow("not Linux") << SystemFiles() << -1 << -1;
        row("v2 without limits", "0::/a\n", unifiedMount,
            {{"cg/a/memory.max", "max\n"}, {"cg/a/cpu.max", "max 100000\n"}}, -1, -1);
        row("v2 container", "0::/\n", unifiedMount,
            {{"cg/memory.max", "9000\n"},
             {"cg/memory.stat", "anon_thp 7\nanon 1000\nfile 5000\n"},
             {"cg/cpu.max", "150000 100000\n"}},
            8000, 2);
        row("v2 limits at several depths", "0::/a/b/d\n", unifiedMount,
            {{"cg/a/memory.max", "9000\n"},
             {"cg/a/memory.stat", "anon 6000\n"},
             {"cg/a/cpu.max", "800000 100000\n"},
             {"cg/a/b/cpu.max", "30000 10000\n"},
             {"cg/a/b/d/memory.max", "5000\n"},
             {"cg/a/b/d/memory.stat", "anon 1000\n"},
             {"cg/a/other/memory.max", "10\n"}},
            3000, 3);
        row("v2 past its soft limit", "0::/a\n", unifiedMount,
            {{"cg/a/memory.high", "500\n"}, {"cg/a/memory.stat", "anon 600\n"}, {"cg/a/cpu.max", "1000 100000\n"}}, 0,
            1);
        row("v1 without limits", "4:memory:/\n2:cpu,cpuacct:/\n0::/\n", separateMounts("/"),
            {{"cg/memory/memory.stat", "hierarchical_memory_limit 9223372036854771712\ntotal_rss 5\n"},
             {"cg/cpu,cpuacct/cpu.cfs_quota_us", "-1\n"},
             {"cg/cpu,cpuacct/cpu.cfs_period_us", "100000\n"}},
            -1, -1);
        row("v1 limits on a parent", "5:cpuset:/x\n4:memory:/job/step\n2:cpu,cpuacct:/a/b\n0::/\n", separateMounts("/"),
            {{"cg/memory/job/memory.stat", "rss 0\nhierarchical_memory_limit 9000\ntotal_rss 4000\n"},
             {"cg/memory/job/step/memory.stat", "rss 1000\nhierarchical_memory_limit 9000\ntotal_rss 1000\n"},
             {"cg/cpu,cpuacct/a/cpu.cfs_quota_us", "400000\n"},
             {"cg/cpu,cpuacct/a/cpu.cfs_period_us", "100000\n"}},
            5000, 4);
        row("v1 container", "4:memory:/docker/1f\n2:cpu,cpuacct:/docker/1f/a\n", separateMounts("/docker/1f"),
            {{"cg/memory/memory.stat", "hierarchical_memory_limit 7000\ntotal_rss 500\n"},
             {"cg/cpu,cpuacct/a/cpu.cfs_quota_us", "50000\n"},
             {"cg/cpu,cpuacct/a/cpu.cfs_period_us", "100000\n"}},
            6500, 1);
        row("another group's mount", "4:memory:/docker/1f0\n", separateMounts("/docker/1f"),
            {{"cg/memory/memory.stat", "hierarchical_memory_limit 7000\n"}}, -1, -1);
    }

    void tightestLimitsApply()
    {
        QFETCH(SystemFiles, files);
        const QTemporaryDir system;
        for (const auto& [path, content] : files.asKeyValueRange()) {
            QFile file(system.filePath(path));
            QVERIFY(QFileInfo(file).dir().mkpath(".") && file.open(QIODevice::WriteOnly));
            file.write(content);
        }
        const std::optional<std::size_t> memory = controlGroupMemory(system.path().toStdString());
        QTEST(memory ? int(*memory) : -1, "memory");
        QTEST(controlGroupCores(system.path().toStdString()).value_or(-1), "cores");
    }
};

VITRINE_TEST(ControlGroupsTest)
#include "ControlGroupsTest.moc"
