package domain

import (
	"reflect"
	"sync"
)

// deepCopy returns a value that shares nothing that a caller could change, whatever fields its type gains.
func deepCopy[T any](value T) T {
	detach(reflect.ValueOf(&value).Elem())
	return value
}

// detach replaces each pointer, slice and map that v's exported fields reach with a copy.
func detach(v reflect.Value) {
	switch kind := v.Kind(); {
	case kind == reflect.Struct:
		for _, i := range sharingFields(v.Type()) {
			detach(v.Field(i))
		}
	case kind == reflect.Pointer && !v.IsNil():
		v.Set(detached(v.Elem()).Addr())
	case kind == reflect.Slice && !v.IsNil():
		items := reflect.MakeSlice(v.Type(), v.Len(), v.Len())
		reflect.Copy(items, v)
		v.Set(items)
		if shares(v.Type().Elem()) {
			for i := range v.Len() {
				detach(v.Index(i))
			}
		}
	case kind == reflect.Map && !v.IsNil():
		entries := reflect.MakeMapWithSize(v.Type(), v.Len())
		for entry := v.MapRange(); entry.Next(); {
			entries.SetMapIndex(entry.Key(), detached(entry.Value()))
		}
		v.Set(entries)
	}
}

func detached(v reflect.Value) reflect.Value {
	own := reflect.New(v.Type()).Elem()
	own.Set(v)
	detach(own)
	return own
}

// shares reports whether a plain copy of a value may leave something in common with it.
func shares(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Map:
		return true
	case reflect.Struct:
		return len(sharingFields(t)) > 0
	}
	return false
}

var fieldsByType sync.Map

// sharingFields lists the exported fields of a struct that [shares] is true of. Most are not.
func sharingFields(t reflect.Type) []int {
	if known, ok := fieldsByType.Load(t); ok {
		return known.([]int)
	}
	var fields []int
	for field := range t.Fields() {
		if field.IsExported() && shares(field.Type) {
			fields = append(fields, field.Index[0])
		}
	}
	fieldsByType.Store(t, fields)
	return fields
}
