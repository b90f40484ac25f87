#nullable enable
using System;
using System.Collections;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Runtime.Serialization.Json;
using System.Text;
using System.Xml;
using System.Xml.Linq;

namespace Agl
{
    /// <summary>
    /// A JSON value, read as <c>answer["reply"]["text"].Text</c>. A missing field reads as null.
    /// It wraps the only JSON parser that Unity and .NET both have without a package.
    /// </summary>
    public readonly struct Json
    {
        readonly XElement? element;

        Json(XElement? element) => this.element = element;

        public Json this[string name] => Fields.FirstOrDefault(field => field.Key == name).Value;

        public bool IsNull => Kind == "null";
        public string? Text => Kind is "null" or "object" or "array" ? null : element!.Value;
        public double? Number => Kind == "number" ? double.Parse(Text!, CultureInfo.InvariantCulture) : (double?)null;
        public bool IsTrue => Kind == "boolean" && Text == "true";

        public IEnumerable<Json> Items => Children("array").Select(child => new Json(child));

        public IEnumerable<KeyValuePair<string, Json>> Fields => Children("object").Select(
            child => KeyValuePair.Create((string?)child.Attribute("item") ?? child.Name.LocalName, new Json(child)));

        string Kind => (string?)element?.Attribute("type") ?? "null";

        /// <summary>Null if the bytes are not JSON.</summary>
        public static Json Parse(byte[] utf8)
        {
            try
            {
                using var reader = JsonReaderWriterFactory.CreateJsonReader(utf8, XmlDictionaryReaderQuotas.Max);
                return new Json(XElement.Load(reader));
            }
            catch (Exception error) when (error is XmlException or InvalidOperationException)
            {
                return default;
            }
        }

        /// <summary>Copies a dictionary, a list, a plain value, or an object's public fields and properties.</summary>
        public static Json From(object? value) => new(ToElement("root", value, 0));

        public byte[] ToUtf8()
        {
            using var stream = new MemoryStream();
            using (var writer = JsonReaderWriterFactory.CreateJsonWriter(stream))
                ToElement("root", this, 0).WriteTo(writer);
            return stream.ToArray();
        }

        public override string ToString() => Encoding.UTF8.GetString(ToUtf8());

        IEnumerable<XElement> Children(string kind) => Kind == kind ? element!.Elements() : XElement.EmptySequence;

        static XElement ToElement(string name, object? value, int depth)
        {
            if (depth > 16) throw new ArgumentException("The value is nested over 16 deep, or contains itself.");
            XElement Of(string type, object? content) => new(name, new XAttribute("type", type), content);
            XElement Item(object? item) => ToElement("item", item, depth + 1);
            return value switch
            {
                null => Of("null", null),
                Json json => Of(json.Kind, json.element?.Nodes()),
                bool flag => Of("boolean", flag),
                string or char or Enum or Guid => Of("string", value.ToString()),
                DateTime time => Of("string", time.ToUniversalTime()),
                DateTimeOffset time => Of("string", time),
                TimeSpan span => Of("number", span.TotalSeconds),
                float or double when !double.IsFinite(Convert.ToDouble(value)) => Of("null", null),
                IConvertible number => Of("number", number.ToString(CultureInfo.InvariantCulture)),
                IDictionary map => Of("object", map.Keys.Cast<object>().Select(key => Named(key, Item(map[key])))),
                IEnumerable list => Of("array", list.Cast<object>().Select(Item)),
                _ => Of("object", Members(value).Select(member => Named(member.Name, Item(member.Value)))),
            };
        }

        // The writer's form for a field, whose name need not be one that XML allows.
        static XElement Named(object name, XElement item)
        {
            item.Name = XName.Get("item", "item");
            item.Add(new XAttribute(XNamespace.Xmlns + "a", "item"), new XAttribute("item", name));
            return item;
        }

        static IEnumerable<(string Name, object? Value)> Members(object value)
        {
            var type = value.GetType();
            var fields = type.GetFields().Where(field => !field.IsStatic).ToList();
            // Where there are fields, the properties are derived from them, as a vector's are.
            return fields.Count > 0
                ? fields.Select(field => (field.Name, (object?)field.GetValue(value)))
                : type.GetProperties().Select(property => (property.Name, (object?)property.GetValue(value)));
        }
    }
}
