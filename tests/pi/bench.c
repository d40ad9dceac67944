// SPDX-License-Identifier: MIT
/*
 * What is wired to the emulated Pi, as drivers under the kernel's own GPIO, SPI, I2C, hwmon and
 * thermal layers. All that happens on a wire goes into a ring in memory, which bench.py reads
 * from outside the emulator.
 */
#include <linux/debugfs.h>
#include <linux/delay.h>
#include <linux/gpio/driver.h>
#include <linux/hwmon.h>
#include <linux/i2c.h>
#include <linux/io.h>
#include <linux/irq.h>
#include <linux/miscdevice.h>
#include <linux/mm.h>
#include <linux/module.h>
#include <linux/platform_device.h>
#include <linux/spi/spi.h>
#include <linux/thermal.h>

/* The kernel is told that memory ends here. Then come the GPIO registers, a head and the ring. */
#define SHARED 0x30000000
#define RING_BYTES (128 << 20)
#define LINES 54
#define MOST_CHIPS 16
#define GPLEV0 13
#define PIO_TRANSFER 1

static char *label = "pinctrl-bcm2835";
static uint chip_number, millidegrees = 45000;
static bool pi5, strict = true, display = true, under_voltage;
module_param(label, charp, 0444);
module_param(chip_number, uint, 0444);
module_param(pi5, bool, 0444); /* SPI is off, and there is /dev/pio0 but no /dev/gpiomem. */
module_param(strict, bool, 0444); /* The pins that SPI holds cannot be had as GPIOs. */
module_param(display, bool, 0644); /* Its lead is in. */
module_param(under_voltage, bool, 0644);
module_param(millidegrees, uint, 0644);

/* The ring */

enum kind { PIN, SPI, PIO, I2C, TEXT };

static struct {
	u32 registers[1024];
	u64 written;
	u8 ring[RING_BYTES];
} *shared;
static DEFINE_SPINLOCK(ring_lock);

static u64 append(u64 at, const void *data, size_t size)
{
	size_t start = at % RING_BYTES, first = min(size, RING_BYTES - start);

	memcpy(shared->ring + start, data, first);
	memcpy(shared->ring, data + first, size - first);
	return at + size;
}

/* `detail` is a pin's number, SPI's speed, an I2C address or a text's channel. */
static void record(enum kind kind, u32 detail, const void *data, u16 size)
{
	struct { u64 nanoseconds; u32 detail; u16 kind, size; } head = {
		ktime_get_ns(), detail, kind, size
	};

	guard(spinlock_irqsave)(&ring_lock);
	smp_store_release(&shared->written,
			  append(append(shared->written, &head, sizeof(head)), data, size));
}

static ssize_t write_text(struct file *file, const char __user *from, size_t size, loff_t *at)
{
	char text[256];

	size = min(size, sizeof(text));
	if (copy_from_user(text, from, size))
		return -EFAULT;
	record(TEXT, (long)file->private_data, text, size);
	return size;
}

static const struct file_operations text_file = {
	.owner = THIS_MODULE, .open = simple_open, .write = write_text
};

/* The header's pins. An open button leaves its pin to the pull that a program has asked for. */

static struct line {
	bool output, driven, pulled_up, grounded, unmasked;
	unsigned int edges;
} lines[LINES];

static int get_level(struct gpio_chip *chip, unsigned int pin)
{
	return lines[pin].output ? lines[pin].driven : lines[pin].pulled_up && !lines[pin].grounded;
}

static void set_level(struct gpio_chip *chip, unsigned int pin, int level)
{
	if (lines[pin].driven != !!level) {
		lines[pin].driven = level;
		record(PIN, pin, &lines[pin].driven, 1);
	}
}

static int request(struct gpio_chip *chip, unsigned int pin)
{
	return strict && !pi5 && pin >= 9 && pin <= 11 ? -EINVAL : 0;
}

static int get_direction(struct gpio_chip *chip, unsigned int pin)
{
	return lines[pin].output ? GPIO_LINE_DIRECTION_OUT : GPIO_LINE_DIRECTION_IN;
}

static int make_input(struct gpio_chip *chip, unsigned int pin)
{
	lines[pin].output = false;
	return 0;
}

static int make_output(struct gpio_chip *chip, unsigned int pin, int level)
{
	lines[pin].output = true;
	set_level(chip, pin, level);
	return 0;
}

static int configure(struct gpio_chip *chip, unsigned int pin, unsigned long config)
{
	enum pin_config_param what = pinconf_to_config_param(config);

	if (what != PIN_CONFIG_BIAS_PULL_UP && what != PIN_CONFIG_BIAS_PULL_DOWN &&
	    what != PIN_CONFIG_BIAS_DISABLE)
		return -ENOTSUPP;
	lines[pin].pulled_up = what == PIN_CONFIG_BIAS_PULL_UP;
	return 0;
}

static void acknowledge(struct irq_data *irq) {}
static void mask(struct irq_data *irq) { lines[irq->hwirq].unmasked = false; }
static void unmask(struct irq_data *irq) { lines[irq->hwirq].unmasked = true; }

static int choose_edges(struct irq_data *irq, unsigned int edges)
{
	lines[irq->hwirq].edges = edges;
	return 0;
}

static const struct irq_chip interrupts = {
	.name = "header", .flags = IRQCHIP_IMMUTABLE, .irq_ack = acknowledge, .irq_mask = mask,
	.irq_unmask = unmask, .irq_set_type = choose_edges, GPIOCHIP_IRQ_RESOURCE_HELPERS,
};

static struct gpio_chip other_chips[MOST_CHIPS], header = {
	.owner = THIS_MODULE, .base = -1, .ngpio = LINES, .request = request, .get = get_level,
	.set = set_level, .get_direction = get_direction, .direction_input = make_input,
	.direction_output = make_output, .set_config = configure,
	.irq = { .handler = handle_edge_irq },
};

static void ground(unsigned int pin, bool grounded)
{
	int before = get_level(&header, pin);
	u8 open = !grounded;

	lines[pin].grounded = grounded;
	shared->registers[GPLEV0] = (shared->registers[GPLEV0] & ~BIT(pin)) | open << pin;
	record(PIN, pin, &open, 1);
	if (get_level(&header, pin) != before && lines[pin].unmasked &&
	    lines[pin].edges & (before ? IRQ_TYPE_EDGE_FALLING : IRQ_TYPE_EDGE_RISING))
		generic_handle_domain_irq_safe(header.irq.domain, pin);
}

/* A short wait spins, and gives way only to interrupts' threads, so that it is exact. */
static void wait(unsigned int microseconds)
{
	ktime_t end = ktime_add_us(ktime_get(), microseconds);

	if (microseconds > 2000)
		fsleep(microseconds);
	while (ktime_before(ktime_get(), end))
		cond_resched();
}

/* Takes steps such as "26,1,50 26,0,0": a pin, whether it is grounded, and a wait in µs. */
static ssize_t write_contacts(struct file *file, const char __user *from, size_t size, loff_t *at)
{
	char *steps = memdup_user_nul(from, size), *step = steps;
	unsigned int pin, grounded, microseconds, length;

	if (IS_ERR(steps))
		return PTR_ERR(steps);
	sched_set_fifo_low(current);
	while (sscanf(step, "%u,%u,%u%n", &pin, &grounded, &microseconds, &length) == 3 && pin < 28) {
		ground(pin, grounded);
		wait(microseconds);
		step += length;
	}
	sched_set_normal(current, 0);
	if (*skip_spaces(step))
		size = -EINVAL;
	kfree(steps);
	return size;
}

static const struct file_operations contacts_file = { .owner = THIS_MODULE, .write = write_contacts };

/* /dev/gpiomem, for RPi.GPIO: a page in which only the inputs' levels are kept true. */

static int map_registers(struct file *file, struct vm_area_struct *area)
{
	return remap_pfn_range(area, area->vm_start, PHYS_PFN(SHARED), PAGE_SIZE, area->vm_page_prot);
}

static const struct file_operations gpiomem_file = { .owner = THIS_MODULE, .mmap = map_registers };
static struct miscdevice gpiomem = {
	.minor = MISC_DYNAMIC_MINOR, .name = "gpiomem", .fops = &gpiomem_file
};

/* A Pi 5's /dev/pio0. It agrees to every request and runs no program, but records the data. */

static long ask_pio(struct file *file, unsigned int request, unsigned long argument)
{
	struct { u16 machine, direction, size, unused; void __user *data; } transfer;
	void *data;

	if (_IOC_NR(request) != PIO_TRANSFER)
		return 0;
	if (copy_from_user(&transfer, (void __user *)argument, sizeof(transfer)))
		return -EFAULT;
	data = memdup_user(transfer.data, transfer.size);
	if (IS_ERR(data))
		return PTR_ERR(data);
	record(PIO, 0, data, transfer.size);
	kfree(data);
	return 0;
}

static const struct file_operations pio_file = { .owner = THIS_MODULE, .unlocked_ioctl = ask_pio };
static struct miscdevice pio = { .minor = MISC_DYNAMIC_MINOR, .name = "pio0", .fops = &pio_file };

/* SPI bus 0 and I2C bus 1 */

static int send_spi(struct spi_controller *bus, struct spi_device *to, struct spi_transfer *sent)
{
	if (sent->tx_buf)
		record(SPI, sent->speed_hz, sent->tx_buf, sent->len);
	return 0;
}

static int send_i2c(struct i2c_adapter *bus, struct i2c_msg *messages, int count)
{
	for (struct i2c_msg *message = messages; message < messages + count; message++) {
		if (!display || message->addr != 0x70)
			return -EREMOTEIO;
		if (message->flags & I2C_M_RD)
			memset(message->buf, 0, message->len);
		else
			record(I2C, message->addr, message->buf, message->len);
	}
	return count;
}

static u32 i2c_functions(struct i2c_adapter *bus) { return I2C_FUNC_I2C | I2C_FUNC_SMBUS_EMUL; }

static const struct i2c_algorithm i2c_algorithm = {
	.master_xfer = send_i2c, .functionality = i2c_functions
};
static struct i2c_adapter i2c = { .algo = &i2c_algorithm, .nr = 1, .name = "header" };

/* The supply and the heat, under the names that a Pi's own drivers use */

static umode_t readable(const void *data, enum hwmon_sensor_types type, u32 attribute, int channel)
{
	return 0444;
}

static int read_alarm(struct device *device, enum hwmon_sensor_types type, u32 attribute,
		      int channel, long *alarm)
{
	*alarm = under_voltage;
	return 0;
}

static const struct hwmon_ops supply_ops = { .is_visible = readable, .read = read_alarm };
static const struct hwmon_channel_info *const supply_channels[] = {
	HWMON_CHANNEL_INFO(in, HWMON_I_LCRIT_ALARM), NULL
};
static const struct hwmon_chip_info supply = { .ops = &supply_ops, .info = supply_channels };

static int read_heat(struct thermal_zone_device *zone, int *heat)
{
	*heat = millidegrees;
	return 0;
}

static const struct thermal_zone_device_ops heat_ops = { .get_temp = read_heat };

static struct platform_device *bench;
static struct thermal_zone_device *zone;
static struct dentry *folder;

static int add_chips(struct device *parent)
{
	int error = chip_number > MOST_CHIPS ? -EINVAL : 0;

	/* Chips are numbered as they come, and the others have lines that a wrong guess can claim. */
	for (int number = 0; number < chip_number && !error; number++) {
		other_chips[number] = (struct gpio_chip){ .label = "other", .base = -1, .ngpio = 32 };
		error = devm_gpiochip_add_data(parent, &other_chips[number], NULL);
	}
	for (int pin = 0; pin <= 8; pin++)
		lines[pin].pulled_up = true;
	shared->registers[GPLEV0] = ~0;
	header.label = label;
	header.parent = parent;
	gpio_irq_chip_set_chip(&header.irq, &interrupts);
	return error ?: devm_gpiochip_add_data(parent, &header, NULL);
}

static int add_spi(struct device *parent)
{
	struct spi_controller *bus = devm_spi_alloc_host(parent, 0);
	/* spidev takes only the names on its list. */
	struct spi_board_info chip = { .modalias = "dh2228fv", .max_speed_hz = 125000000 };

	if (!bus)
		return -ENOMEM;
	bus->bus_num = 0;
	bus->mode_bits = SPI_CPOL | SPI_CPHA | SPI_CS_HIGH | SPI_NO_CS;
	bus->bits_per_word_mask = SPI_BPW_MASK(8);
	bus->transfer_one = send_spi;
	return devm_spi_register_controller(parent, bus) ?: spi_new_device(bus, &chip) ? 0 : -ENODEV;
}

static int __init start(void)
{
	struct device *parent;

	shared = memremap(SHARED, sizeof(*shared), MEMREMAP_WB);
	bench = platform_device_register_simple("bench", PLATFORM_DEVID_NONE, NULL, 0);
	if (!shared || IS_ERR(bench))
		return -ENOMEM;
	parent = i2c.dev.parent = &bench->dev;
	zone = thermal_tripless_zone_device_register("cpu-thermal", NULL, &heat_ops, NULL);
	if (IS_ERR(zone) || thermal_zone_device_enable(zone) || add_chips(parent) ||
	    (pi5 ? misc_register(&pio) : add_spi(parent) ?: misc_register(&gpiomem)) ||
	    i2c_add_numbered_adapter(&i2c) ||
	    IS_ERR(devm_hwmon_device_register_with_info(parent, "rpi_volt", NULL, &supply, NULL)))
		panic("bench: the kernel refused a device");
	folder = debugfs_create_dir("bench", NULL);
	debugfs_create_file("contacts", 0200, folder, NULL, &contacts_file);
	debugfs_create_file("log", 0200, folder, (void *)0, &text_file);
	debugfs_create_file("pulses", 0200, folder, (void *)1, &text_file);
	return 0;
}

static void __exit stop(void)
{
	debugfs_remove(folder);
	misc_deregister(pi5 ? &pio : &gpiomem);
	i2c_del_adapter(&i2c);
	thermal_zone_device_unregister(zone);
	platform_device_unregister(bench);
	memunmap(shared);
}

module_init(start);
module_exit(stop);
MODULE_DESCRIPTION("What whacky's tests wire to an emulated Pi");
MODULE_LICENSE("Dual MIT/GPL");
